export const code = (text: string): string => `\`${text}\``;

/** A section with one table, sorted by its first column. */
export function table(title: string, heads: string[], rows: (string | undefined)[][]): string {
  const line = (cells: (string | undefined)[]): string =>
    `| ${cells.map((cell = "") => cell.replaceAll("|", "\\|").replace(/\s+/g, " ").trim()).join(" | ")} |`;
  const sorted = rows.toSorted(([a = ""], [b = ""]) => (a < b ? -1 : 1));
  return [`## ${title}`, "", line(heads), line(heads.map(() => "---")), ...sorted.map(line)].join("\n");
}
