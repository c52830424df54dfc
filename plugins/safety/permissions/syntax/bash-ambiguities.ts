// Places where the grammar reports no error, and yet reads the text differently from bash.
import type { SyntaxNode } from "#kernel/contracts/grammars";
import { childrenOf } from "./bash-words.ts";

const SUBSTITUTION = /`|\$[([]/;
const LITERALS = new Set(["word", "string_content", "regex", "extglob_pattern"]);
const HIDDEN = "it contains a substitution that cannot be parsed";

const unescaped = (text: string): string => text.replace(/\\./gs, "_");

export function isQuoted(delimiter: string): boolean {
  return /['"\\]/.test(delimiter);
}

function hereDocumentDoubt(node: SyntaxNode, source: string): string | undefined {
  const [start, body, end] = ["heredoc_start", "heredoc_body", "heredoc_end"].map((type) =>
    childrenOf(node).find((child) => child.type === type),
  );
  const delimiter = start?.text.replace(/['"\\]/g, "") ?? "";
  const isEnd = (line: string): boolean => (node.text.includes("<<-") ? line.replace(/^\t+/, "") : line) === delimiter;
  const lastLine = end && source.slice(source.lastIndexOf("\n", end.startIndex) + 1).split("\n", 1)[0];
  const text = body?.text ?? "";
  const expands = !isQuoted(start?.text ?? "");
  const lines = (expands ? text.replaceAll("\\\n", "") : text).split("\n");
  if (!/^[\w.-]+$/.test(delimiter) || !isEnd(lastLine ?? "") || lines.some(isEnd) || (expands && text.endsWith("\\\n")))
    return "the end of its here-document is unclear";
  if (!body || !expands) return undefined;
  const seen = childrenOf(body).filter(({ type }) => type !== "heredoc_content");
  const rest = seen.reduce((left, child) => left.replace(child.text, "_"), text).replaceAll("\\\n", "");
  return SUBSTITUTION.test(unescaped(rest)) ? HIDDEN : undefined;
}

/** Bash joins words around a bare line continuation, and ends a command at a line break. */
function hasOddGap(node: SyntaxNode, source: string): boolean {
  const children = childrenOf(node);
  return children.slice(1).some((child, index) => {
    const gap = source.slice(children[index]?.endIndex, child.startIndex);
    return gap !== "" && !/^[ \t]+$/.test(gap.replaceAll("\\\n", ""));
  });
}

/** `sh -c`, and a machine with no bash, may give the text to a shell that lacks `$'…'` and `&>`. */
function differsInSh(node: SyntaxNode): boolean {
  if (node.type === "ansi_c_string") return node.text.includes("\\'");
  return node.type === "file_redirect" && node.text.startsWith("&>") && node.namedChildCount > 1;
}

/** Between single brackets, `>` still redirects and `||` still starts a command. */
function hidesOperator(test: string): boolean {
  return !test.startsWith("[[") && /[<>|&;\n]/.test(test.replace(/\\.|'[^']*'|"(?:[^"\\]|\\.)*"/gs, ""));
}

/** Why this node, apart from its children, cannot be relied on. */
export function doubtAbout(node: SyntaxNode, source: string): string | undefined {
  const { type } = node;
  if (type === "heredoc_redirect") return hereDocumentDoubt(node, source);
  if (differsInSh(node)) return "sh and bash would interpret it differently";
  if (type === "test_command" && hidesOperator(node.text)) return "its test expression contains a shell operator";
  if (type === "command" || type === "file_redirect")
    return hasOddGap(node, source) ? "it cannot be split into arguments reliably" : undefined;
  if (type === "comment")
    return /(?:^|(?:^|[^\\])[ \t\n;&|])$/.test(source.slice(Math.max(0, node.startIndex - 2), node.startIndex))
      ? undefined
      : "its # may or may not start a comment";
  if (type === "command_substitution") return /^\s*`.*[\\`#].*`$/s.test(node.text) ? HIDDEN : undefined;
  if (type === "expansion") return /@P|'.*(?:`|\$\()|[<>]\(/s.test(node.text) ? HIDDEN : undefined;
  if (type === "string" && node.text.includes("$\\\n")) return HIDDEN;
  if (!LITERALS.has(type)) return undefined;
  const bare = unescaped(node.text);
  if (SUBSTITUTION.test(bare)) return HIDDEN;
  const isSplit = type === "word" && node.parent?.type !== "expansion" && /[ \t\n;&|]/.test(bare);
  return isSplit ? "it cannot be split into arguments reliably" : undefined;
}
