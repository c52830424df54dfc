import { spelledOut } from "#kernel/api";

/** Names on one line. A name cannot break the line, and so cannot pass for another fact. */
export function listing(names: string[], most: number): string {
  const shown = names.slice(0, most).map((name) => spelledOut(name).replaceAll("\n", "\\n"));
  return [...shown, ...(names.length > most ? [`and ${names.length - most} more`] : [])].join(", ");
}
