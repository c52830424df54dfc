import { Lexer } from "yaml";
import { fold, prepareYaml, refuseDeep } from "#kernel/api";
import type { MarkdownFile } from "#kernel/contracts/front-matter";
import { blocksOf, parseMap, salvage } from "./salvage.ts";
import { split } from "./split.ts";

const REPAIRED =
  'The front matter is not valid YAML, so it was read key by key. Put quotes around values that contain ": ".';

export function readMarkdown(source: string): MarkdownFile {
  const { header: written, firstLine, body } = split(source);
  const header = prepareYaml(written, new Lexer());
  const blocks = blocksOf(header);
  const valid = parseMap(header);
  const { data, unreadable } = valid ? { data: valid, unreadable: [] } : salvage(blocks);
  const get = (key: string): unknown => Object.entries(data).find(([written]) => fold(written) === fold(key))?.[1];
  return {
    data: refuseDeep(data),
    body,
    unreadable,
    warnings: valid ? [] : [{ line: firstLine, message: REPAIRED, severity: "warning" }],
    get,
    text(key) {
      const value = get(key);
      return typeof value === "string" || typeof value === "number" ? String(value).trim() || undefined : undefined;
    },
    lineOf(key) {
      const block = blocks.find((each) => fold(each.key) === fold(key));
      return block && firstLine + block.index;
    },
    opening() {
      const paragraphs = body.replace(/^#.*/gm, "").split(/\n\s*\n/);
      return (paragraphs.find((paragraph) => paragraph.trim()) ?? "").replace(/\s+/g, " ").trim();
    },
  };
}
