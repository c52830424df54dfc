import { messageOf } from "#kernel/api";
import type { Grammars } from "#kernel/contracts/grammars";
import { readPlain } from "./plain.ts";
import { type ParsedCommand, type Segment, segmentOf, type ShellKind } from "./segments.ts";

const MAX_COMMAND_CHARS = 200_000;
/** The grammars take these for blanks, and the shells do not. */
const ODD_CHARACTERS: Record<ShellKind, RegExp> = { bash: /[\v\f\r]/, powershell: /[\v\f]|\r(?!\n)/ };
/** Bash runs a substitution in an array's subscript, even a quoted one, wherever it expects a variable's name. */
const QUOTED_SUBSCRIPT = /\w\[[^\]]{0,200}(?:\$\(|`)/;

/** Roughly splits text that cannot be parsed. The result may deny a command, but never allows one. */
function guess(command: string): Segment[] {
  return command.split(/[;&|\r\n()`]+|\s[{}]\s/).flatMap((piece) => {
    const texts = piece.replace(/\\\n|["']|\\(?=[a-z])/g, "").match(/\S+/g) ?? [];
    const first = texts.findIndex((text) => !/^(?:if|then|else|elif|while|until|do|!|\{|\w+=.*)$/.test(text));
    const words = texts
      .slice(first)
      .map((text) => ({ text: text.replace(/^\$HOME\b/, "~"), glob: text.includes("*") }));
    return first < 0 ? [] : [segmentOf(piece.trim(), { words })];
  });
}

async function parse(command: string, shell: ShellKind, grammars: () => Promise<Grammars>): Promise<ParsedCommand> {
  if (command.length > MAX_COMMAND_CHARS)
    return { segments: [], doubt: `it is longer than ${MAX_COMMAND_CHARS} characters` };
  const plain = readPlain(command, shell);
  if (plain) return { segments: plain };
  const read =
    shell === "bash" ? (await import("./bash.ts")).readBash : (await import("./powershell.ts")).readPowerShell;
  const text = `${command}\n`;
  return (await grammars()).parse(shell, text, (root) => read(root, text));
}

/** Splits a command into all the simple commands that it would run. */
export async function readCommand(
  command: string,
  shell: ShellKind,
  grammars: () => Promise<Grammars>,
): Promise<ParsedCommand> {
  const reading = await parse(command, shell, grammars).catch((error: unknown): ParsedCommand => ({
    segments: [],
    doubt: `the parser failed (${messageOf(error)})`,
  }));
  if (ODD_CHARACTERS[shell].test(command)) reading.doubt ??= "it contains a control character";
  const asNames = reading.segments.filter(({ words }) => /^(?:\[\[?|test|printf|read|let)$/.test(words[0]?.text ?? ""));
  if (asNames.some(({ source }) => QUOTED_SUBSCRIPT.test(source)))
    reading.doubt ??= "an array subscript in it may run another command";
  return reading.doubt ? { ...reading, segments: [...reading.segments, ...guess(command)] } : reading;
}
