import type { CommandData, CommandResult } from "#kernel/contracts/commands";

const PLACEHOLDER = /\$ARGUMENTS(?:\[(\d+)\])?|\$(\d)(?![\d]|[.,]\d)/g;

/** Fills a prompt command's template in one pass, so that what was typed is never read as a placeholder. */
export function promptOf(
  { prompt = "", agent, model }: CommandData,
  words: string[],
  typed = words.join(" "),
): CommandResult {
  // Claude Code now counts arguments from $0; older files, and other products, from $1.
  const first = /\$0(?![\d]|[.,]\d)/.test(prompt) ? 0 : 1;
  let isUsed = false;
  const filled = prompt.replace(PLACEHOLDER, (_, index?: string, digit?: string) => {
    isUsed = true;
    return index || digit ? (words[index ? Number(index) : Number(digit) - first] ?? "") : typed;
  });
  const text = (isUsed ? filled : `${filled}\n\n${typed}`).trim();
  return { intent: { kind: "prompt", text, using: { ...(agent && { agent }), ...(model && { model }) } } };
}
