// The only module that may import gray-matter, which runs `---js` front matter unless it is stopped.
import matter from "gray-matter";
import { DocumentError } from "#kernel/api";

export interface Parts {
  header: string;
  /** The file's line on which the header's first line stands. */
  firstLine: number;
  body: string;
}

/** What comes before front matter in real files: blank lines, or the fence of a pasted answer. */
const PREAMBLE = /^\s*(?:(`{3,})[\w-]*\n\s*)?(?=---)/;

export function split(source: string): Parts {
  const whole = source.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  if (!whole.trim()) throw new DocumentError("The file is empty. Add content, or delete the file.");
  const [preamble = "", fence] = PREAMBLE.exec(whole) ?? [];
  const rest = whole.slice(preamble.length).trimEnd();
  const text = fence && rest.endsWith(fence) ? rest.slice(0, -fence.length) : rest;
  const language = /^---(?!-)[ \t]*(.*)/.exec(text)?.[1]?.trim().toLowerCase();
  if (language === undefined) return { header: "", firstLine: 1, body: whole.trim() };
  const line = preamble.split("\n").length;
  if (!["", "yaml", "yml"].includes(language))
    throw new DocumentError(
      "Front matter must be YAML, after a line that contains only ---. Scripts are never run.",
      line,
    );
  if (!/\n---/.test(text))
    throw new DocumentError("The front matter is not closed. End it with a line that contains only ---.", line);
  // With options it keeps no cache, and this engine leaves the parsing to us.
  const file = matter(text.replace(/^.*/, "---"), { engines: { yaml: (header: string) => ({ header }) } });
  return { header: String(file.data.header ?? "").slice(1), firstLine: line + 1, body: file.content.trim() };
}
