/** VS Code's id for one of our commands, actions or views. */
export function editorId(name: string): string {
  return `sleepycode.${name.replace(" ", ".")}`;
}
