// What the user has typed and not yet saved. It stays while they look at something else, or close the page.
import { type Signal, signal } from "@preact/signals";
import { onMessage, post, store, stored } from "./page-host.ts";

/** By key. `base` is what the file had when the user began to change that key. */
export type Edits = Record<string, { value: unknown; base?: unknown }>;

export const drafts: Signal<Record<string, Edits>> = signal(stored<Record<string, Edits>>("drafts") ?? {});
/** Only these are written to disk, so that they also survive a reload. The others may contain a secret. */
export const storedDrafts: Set<string> = new Set(Object.keys(drafts.peek()));

export function setEdits(id: string, edits: Edits): void {
  const { [id]: _, ...others } = drafts.peek();
  drafts.value = Object.keys(edits).length ? { ...others, [id]: edits } : others;
  post({ type: "drafts", drafts: drafts.peek() });
  store("drafts", Object.fromEntries(Object.entries(drafts.peek()).filter(([key]) => storedDrafts.has(key))));
}

/** For a file that is removed or new, which must not get the unsaved changes of another file with its name. */
export const dropDraft = (id: string): void => setEdits(id, {});

/** The state of a text box that belongs to no file. */
export function useDraftText(id: string): [string | undefined, (text: unknown) => void] {
  return [
    drafts.value[id]?.text?.value as string | undefined,
    (value) => setEdits(id, value ? { text: { value } } : {}),
  ];
}

onMessage("drafts", (kept) => (drafts.value = { ...drafts.peek(), ...(kept.drafts as Record<string, Edits>) }));
