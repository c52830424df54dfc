// Takes the secrets out of a server's entry before it is saved, and leaves `${input:ID}` in their place.
import type { McpEntry, WithheldEntry } from "#kernel/contracts/mcp";

export const SECRET_NAME = /key|token|secret|pass|credential|auth|cookie|dsn|database_ur/i;
/** Stricter than for a variable: `--key-file` and `--max-tokens` are not secrets. */
const ENDS_SECRET =
  /(?:(?<![a-z])(?:key|pass|pat|pwd|dsn|auth|bearer)|(?:api|access|secret|private)[_-]?key|token|secret|passw(?:or)?d|passphrase|authorization|credentials?|cookie)$/i;
const URL_PASSWORD = /(:\/\/[^/:@\s]*:)([^/\s]+)(?=@)/g;
const JSON_MEMBER = /("([\w.-]+)"\s*:\s*")((?:[^"\\]|\\.)+)/g;
/** A parameter of an address or a connection string. */
const PARAMETER = /((?<=[?&;\s])([\w.-]+)=)([^&#;\s"']+)/g;
/** In a command line that is one argument, as after `sh -c`. */
const INNER_FLAG = /((?<=\s)--(?!no-)([\w-]+) +["']?)([^\s"'$-][^\s"']*)/g;
/** `--token=X`, `TOKEN=X`, `--env=TOKEN=X` or `Authorization: X`, as a whole argument. */
const ASSIGNMENT = /^((?:--[\w-]+=(?=[\w.-]+[=:]))?-{0,2}([\w.-]+)(?:=|:\s*))(.+)$/s;
const KNOWN_TOKEN = /(?<![\w-])(?:gh[opusr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[a-z]-|eyJ)[\w.-]{20,}/g;
/** `-p X`, `-pX` or `-p=X`, in a command line that is one argument or as a whole argument. */
const SHORT_FLAG = /((?<=^|\s)(-[a-zA-Z])(?:=| +)["']?|(?<=^|\s)(-p)(?![a-z-]+(?:[\s=]|$)))([^\s"'$-][^\s"']*)/g;
/** Their own `-p` is a package, a version or a port. */
const RUNNER = /(?:^|[\\/])(?:npx|bunx|pnpx|npm|pnpm|yarn|uvx|uv|pipx|cargo)(?:\.\w+)?$/i;
const PORT_OR_PLACE = /^(?:\d{1,5}|[\d.]+:[\d.:]+(?:\/\w+)?|\.{1,2}|(?:\.{0,2}|~|[a-z]:)[\\/].*|\w+:\/\/.*)$/i;

/** One letter says little. `-p` is taken for a password unless its value is plainly something else. */
function isSecretAfter(flag: string, value: string): boolean {
  if (PORT_OR_PLACE.test(value)) return false;
  if (flag === "-u") return /^[^:]+:./.test(value);
  return /^-[pP]$/.test(flag) || (/^-[aksStTKw]$/.test(flag) && /^(?=.*\d)(?=.*[a-z])\S{8,}$/i.test(value));
}

/** `containsSecret` finds further ones, for which the whole value is taken out. */
export function withhold(entry: McpEntry, containsSecret?: (text: string) => boolean): WithheldEntry {
  const secrets = new Map<string, string>();
  const taken = JSON.stringify(entry);
  const hide = (name: string, value: string): string => {
    if (!value || value.includes("${")) return value;
    const stem = name.replace(/^-+/, "").replace(/[^\w.-]/g, "_");
    let id = stem;
    for (let count = 2; (secrets.get(id) ?? value) !== value || taken.includes(`\${input:${id}}`); count++)
      id = `${stem}${count}`;
    secrets.set(id, value);
    return `\${input:${id}}`;
  };
  const named = (whole: string, before: string, name: string, value: string): string =>
    ENDS_SECRET.test(name) ? before + hide(name, value) : whole;
  const afterLetter = (whole: string, before: string, apart: string, joined: string, value: string): string =>
    isSecretAfter(apart || joined, value) ? before + hide(apart || joined, value) : whole;
  const within = (text: string): string => {
    const cleared = text
      .replace(JSON_MEMBER, named)
      .replace(PARAMETER, named)
      .replace(INNER_FLAG, named)
      .replace(URL_PASSWORD, (_, before: string, value: string) => before + hide("password", value))
      .replace(KNOWN_TOKEN, (value) => hide("token", value));
    return containsSecret?.(cleared) ? hide("secret", cleared) : cleared;
  };
  const argument = (word: string, index: number, words: string[]): string => {
    const flag = words[index - 1] ?? "";
    const isValue = /^--?(?!-|no-)[\w-]+$/.test(flag) && ENDS_SECRET.test(flag) && !word.startsWith("--");
    const isRunners =
      RUNNER.test(entry.command ?? "") && words.slice(0, index).every((each) => /^(?:-|(?:exec|dlx|run)$)/.test(each));
    if (isValue || (!isRunners && !word.startsWith("-") && isSecretAfter(flag, word))) return hide(flag, word);
    return within(word.replace(ASSIGNMENT, named).replace(SHORT_FLAG, afterLetter));
  };
  const pairs = (values: Record<string, string> | undefined): Record<string, string> | undefined =>
    values &&
    Object.fromEntries(
      Object.entries(values).map(([name, value]) => [
        name,
        within(SECRET_NAME.test(name) || ENDS_SECRET.test(name) ? hide(name, value) : value),
      ]),
    );
  const { command, args, url, env, headers } = entry;
  const cleared = {
    command: command && within(command),
    args: args?.map(argument),
    url: url && within(url),
    env: pairs(env),
    headers: pairs(headers),
  };
  return { entry: { ...entry, ...Object.fromEntries(Object.entries(cleared).filter(([, value]) => value)) }, secrets };
}
