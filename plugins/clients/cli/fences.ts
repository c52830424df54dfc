/** The marks of the code fence that is open after `line`, given those that were open before it. Empty outside code. */
export function fenceAfter(open: string, line: string): string {
  const [, marks = "", rest = ""] = /^\s*(`{3,}|~{3,})(.*)/.exec(line) ?? [];
  if (!open) return rest.includes("`") ? "" : marks;
  return marks.startsWith(open) && !rest.trim() ? "" : open;
}
