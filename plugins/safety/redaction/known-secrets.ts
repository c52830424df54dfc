// The secrets whose values we know, and which variables contain one.
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { type Span, urlPasswords } from "./key-shapes.ts";

const SECRET_NAME =
  /(?:^|_)(?:(?:API|ACCESS|SECRET|PRIVATE)?KEYS?|\w*(?:TOKEN|SECRET|PASSWORD|PASSWD)|PASS|PASSPHRASE|(?<=_)PWD?|PAT|AUTH|CREDENTIALS?|SALT|DSN)(?:_?\d+|_(?:BASE|BASE64|B64|OLD|NEW|LIVE|TEST|DEV|STAGING|PROD|PRODUCTION))?$/i;
const PUBLIC_NAME = /(?:^|_)(?:PUBLIC|PUBLISHABLE)_KEY$|^GIT_CONFIG_KEY_/i;
const NOT_A_SECRET = /^(?:true|false|none|null|\$\{?\w+\}?|\.{1,2}[\\/].*|~[\\/].*|-----.*-----)$/i;
/** One word of both letter cases and digits, as generated keys are and names are not. */
const LOOKS_RANDOM = /^(?=.*[a-z])(?=.*[A-Z])(?=(?:\D*\d){3})(?=.*[A-Za-z\d]{16})[\w+/=-]{20,}$/;
/** Names of things in the code, such as `SORT_KEY=created_at`, have no digit, and words that stand apart. */
const IDENTIFIER = /^[a-z]+(?:[_.:-][a-z]+)+$/;
const ORDINARY_KEY = /(?:^|_)(?:CACHE|SORT|PARTITION|PRIMARY|FOREIGN|ROUTING|STORAGE|INDEX|RANGE)_KEYS?$/i;
const MIN_CHARS = 4;
const MIN_PART_CHARS = 12;

/** A dummy value such as `ollama` or `postgres` is also a word in the code, where replacing it would mislead the model. */
function isDistinctive(value: string): boolean {
  return value.length >= 12 || (value.length >= 8 && /\d/.test(value));
}

/** Streams and files are searched as Latin-1, so that bytes which are not UTF-8 pass unchanged. */
const spellingsOf = (text: string): string[] => [text, Buffer.from(text).toString("latin1")];

function* indexesOf(text: string, part: string): Generator<number> {
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) yield at;
}

/** Where the value is, or at least its first or last half, as another program leaves it when it cuts a line. */
function* spansOf(value: string, text: string): Generator<Span> {
  const size = Math.min(value.length, Math.max(MIN_PART_CHARS, value.length >> 1));
  for (const offset of new Set([0, value.length - size]))
    for (const at of indexesOf(text, value.slice(offset, offset + size))) {
      let [start, end] = [offset, offset + size];
      while (start > 0 && text[at - offset + start - 1] === value[start - 1]) start--;
      while (end < value.length && text[at - offset + end] === value[end]) end++;
      yield [at - offset + start, at - offset + end];
    }
}

export class KnownSecrets {
  private readonly distinctive = new Set<string>();
  /** The other values are hidden only after one of their variables' names. */
  private readonly namesByValue = new Map<string, Set<string>>();

  /** `inUse` returns the keys that this process has read, which grow in number during a run. */
  constructor(private readonly inUse: () => string[]) {}

  /** Each line counts alone, because tools put a number or a file's name before it. */
  addValue(value: string): void {
    for (const line of value.split(/\r?\n|\\n/).map((each) => each.trim()))
      if (isDistinctive(line) && !NOT_A_SECRET.test(line))
        for (const spelling of spellingsOf(line)) this.distinctive.add(spelling);
  }

  addVariable(name: string, given: string): void {
    const value = given.trim();
    for (const [start, end] of urlPasswords(value)) this.addValue(value.slice(start, end));
    const words = name.replace(/[.-]|(?<=[a-z])(?=[A-Z])/g, "_");
    if (!SECRET_NAME.test(words) || PUBLIC_NAME.test(words) || value.length < MIN_CHARS) return;
    if (NOT_A_SECRET.test(value) || (isAbsolute(value) && existsSync(value))) return;
    if (isDistinctive(value) && !(ORDINARY_KEY.test(words) && IDENTIFIER.test(value))) return this.addValue(value);
    for (const spelling of spellingsOf(value))
      this.namesByValue.set(spelling, (this.namesByValue.get(spelling) ?? new Set<string>()).add(name));
  }

  /** In such a file, a value that looks like a key is one, whatever its name. */
  addEnvFileVariable(name: string, value: string): void {
    this.addVariable(name, value);
    if (LOOKS_RANDOM.test(value)) this.addValue(value);
  }

  values(): Set<string> {
    for (const value of this.inUse()) this.addValue(value);
    return this.distinctive;
  }

  *spansIn(text: string): Generator<Span> {
    for (const value of this.values()) yield* spansOf(value, text);
    for (const [value, names] of this.namesByValue)
      for (const at of indexesOf(text, value)) {
        const name = /([\w.-]+)["']?[ \t]*[=:][ \t]*["']?$/.exec(text.slice(Math.max(0, at - 100), at))?.[1];
        // grep puts a "-" between a file's name and a line of context.
        const isNamed = name && (names.has(name) || names.has(name.replace(/.*-/, "")));
        if (isNamed && !/\w/.test(text.charAt(at + value.length))) yield [at, at + value.length];
      }
  }
}
