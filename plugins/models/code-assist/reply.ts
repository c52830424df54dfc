// Gets the code out of what a model wrote.

const MAX_LINES = 12;

/** The tags keep white space at the edges, which models and servers otherwise trim. */
export function codeIn(reply: string): string {
  const text = reply.replaceAll("\r\n", "\n");
  const tagged = /<NEW_CODE>([^]*?)(?:<\/NEW_CODE>|$)/.exec(text)?.[1];
  return tagged ?? /^(`{3,})[^\n`]*\n([^]*?)\n?^\1\s*$/m.exec(text)?.[2] ?? text;
}

/** Models often write again what is already on either side of the cursor. */
export function withoutRepeats(code: string, before: string, after: string): string {
  const typed = before.slice(before.lastIndexOf("\n") + 1);
  const [restOfLine = "", ...below] = after.split("\n");
  let text = code;
  if (typed.trim().length > 2 && text.trimStart().startsWith(typed.trimStart()))
    text = text.trimStart().slice(typed.trimStart().length);
  else if (!typed.trim() && text.startsWith(typed)) text = text.slice(typed.length);

  const lines = text.split("\n", restOfLine.trim() ? 1 : MAX_LINES);
  const next = below.find((line) => line.trim());
  const repeats = lines.findIndex((line, index) => index > 0 && line === next);
  text = lines
    .slice(0, repeats < 0 ? undefined : repeats)
    .join("\n")
    .trimEnd();
  const rest = restOfLine.trim();
  const shorter = rest && text.endsWith(rest) ? text.slice(0, -rest.length) : text;
  // In `f(|)`, the last bracket of `g(x)` is its own.
  return openBrackets(shorter) > 0 && openBrackets(text) === 0 ? text : shorter.trimEnd();
}

function openBrackets(text: string): number {
  return text.split(/[([{]/).length - text.split(/[)\]}]/).length;
}
