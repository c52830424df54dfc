// Tells code for a selection from a message to the user, such as a refusal or a question.
import { codeIn } from "./reply.ts";

const REFUSAL =
  /^\s*(?:(?:I['’]m|I am) (?:\w+ )?(?:sorry|afraid|unable|not able)|I (?:can['’]t|cannot|can not|won['’]t|will not|apologi[sz]e)|Sorry[,.]|Unfortunately,|As an AI)/;
/** A capital and three plain words, or words alone up to the end of a sentence. A keyword such as SELECT starts neither. */
const SENTENCE =
  /^[*¿¡]*(?:(?:I|A|\p{Lu}[\p{Ll}'’]+|I['’]\p{Ll}+)(?:[,.!]? [\p{L}'’-]+){2}|[\p{Lu}\p{Lo}][^=;{}()]*[.?!。？！]$)/u;
const FENCED = /^\s*(`{3,})[^\n`]*\n([^]*?)\n?[ \t]*\1\s*$/;
const CODE_START = /<NEW_CODE>|^`{3,}/m;

const firstWord = (line: string): string | undefined => /\S+/.exec(line)?.[0];

/** Undefined if the reply is a message. `file` is the text that the model was shown. */
export function replacementIn(reply: string, file: string): string | undefined {
  if (reply.includes("<MESSAGE>") && !reply.includes("<NEW_CODE>")) return undefined;
  if (REFUSAL.test(reply) && !reply.includes("<NEW_CODE>")) return undefined;
  const code = codeIn(reply);
  const lines = file.split("\n");
  if (REFUSAL.test(code) && !lines.some((line) => REFUSAL.test(line))) return undefined;
  if (CODE_START.test(reply)) return (!file.includes("```") && FENCED.exec(code)?.[2]) || code;
  // In some languages, code has capitals and plain words too.
  const ownWords = new Set(lines.map(firstWord));
  const given = code.split("\n").filter((line) => line.trim());
  const isProse = (line = ""): boolean => SENTENCE.test(line.trim()) && !ownWords.has(firstWord(line));
  return isProse(given[0]) || isProse(given.at(-1)) ? undefined : code;
}

export const messageIn = (reply: string): string => reply.replace(/<\/?(?:MESSAGE|NEW_CODE)>/g, "").trim();
