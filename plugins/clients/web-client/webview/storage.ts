// What the page keeps across reloads. If the browser's storage is off or full, it is kept while the page is open.
const unsaved = new Map<string, unknown>();
const keyOf = (name: string): string => `sleepycode:${name}`;

export function stored<Value>(name: string): Value | undefined {
  if (unsaved.has(name)) return unsaved.get(name) as Value | undefined;
  try {
    return (JSON.parse(localStorage.getItem(keyOf(name)) ?? "null") as Value | null) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Undefined removes it. */
export function store(name: string, value: unknown): void {
  try {
    if (value === undefined) localStorage.removeItem(keyOf(name));
    else localStorage.setItem(keyOf(name), JSON.stringify(value));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}
