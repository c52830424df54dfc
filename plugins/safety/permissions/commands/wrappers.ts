// Programs whose arguments are another command.
import { joinWords, type ShellKind, type Word } from "../syntax/segments.ts";
import { isOption, programOf } from "./patterns.ts";

export interface Unwrapped {
  /** The commands that it starts. */
  commands?: Word[][];
  /** The code that it passes to a shell. */
  script?: Word;
  shell?: ShellKind;
  variables?: string[];
  /** It adds nothing of its own, so it needs no trust of its own. */
  isTransparent?: boolean;
  /** An option that gives an otherwise transparent wrapper an effect, as `env -C` does. */
  unsafeOption?: Word;
}

interface Prefix {
  /** Its options that take the next word. */
  valued?: RegExp;
  /** How many operands come before the command. */
  operands?: number;
  /** With only these options, it is transparent. */
  harmless?: RegExp;
}

const NONE = /^--$/;
const UNKNOWN: Word = { text: "…", dynamic: true };
const RUNNER: Prefix = { valued: /^(?:-p|--package|--with|--python|--project|-w|--workspace|--filter)$/ };
const AS_USER: Prefix = { valued: /^-[ughpCDRTU]$|^--(?:user|group|chdir)$/ };
const PREFIXES = new Map<string, Prefix>([
  ["env", { valued: /^(?:-[uCP]|--unset|--chdir)$/, harmless: /^(?:-i|-u.*|--)$/ }],
  ["command", { harmless: /^(?:-p|--)$/ }],
  ["builtin", { harmless: NONE }],
  ["exec", { valued: /^-a$/, harmless: NONE }],
  ["time", { valued: /^(?:-[fo]|--format|--output)$/, harmless: /^-[pv]$/ }],
  ["nice", { valued: /^(?:-n|--adjustment)$/, harmless: /^-n?\d*$/ }],
  ["nohup", { harmless: NONE }],
  [
    "timeout",
    { valued: /^(?:-[ks]|--signal|--kill-after)$/, operands: 1, harmless: /^(?:-[ks]|--[\w-]+=.*|--foreground)$/ },
  ],
  ["stdbuf", { valued: /^-[ioe]$/, harmless: /^-[ioe]/ }],
  ["xargs", { valued: /^(?:-[adEILnPs]|--arg-file|--delimiter|--max-\w+)$/, harmless: /^-(?:[0rt]+|[dILnP].*)$/ }],
  ["ionice", { valued: /^-[cn]$/ }],
  ["flock", { valued: /^-[wE]$/, operands: 1 }],
  ["strace", { valued: /^-[eops]$/ }],
  ["sudo", AS_USER],
  ["doas", AS_USER],
  ...["chroot", "taskset"].map((name): [string, Prefix] => [name, { operands: 1 }]),
  ...`setsid,coproc,busybox,caffeinate,unbuffer,xvfb-run,cross-env,npx,bunx,uvx,npm exec,pnpm exec,pnpm dlx,yarn exec,yarn dlx,uv run,poetry run,pipenv run,bundle exec`
    .split(",")
    .map((name): [string, Prefix] => [name, RUNNER]),
]);

function afterPrefix(args: Word[], { valued, operands = 0, harmless }: Prefix): Unwrapped {
  const options: Word[] = [];
  const variables: string[] = [];
  let [at, toSkip] = [0, operands];
  for (let word = args[0]; word; word = args[++at]) {
    const variable = /^(\w+)=/.exec(word.text)?.[1];
    if (variable) variables.push(variable);
    else if (isOption(word.text)) {
      options.push(word);
      if (valued?.test(word.text)) at++;
    } else if (toSkip-- <= 0) break;
  }
  // The shell could split it into several words, one of them the program.
  if (args.slice(0, at).some(({ text, dynamic, glob }) => (dynamic || glob) && !/^\w+=/.test(text)))
    return { commands: [args.slice(at), [UNKNOWN]] };
  const isFixed = !args.slice(0, at).some(({ dynamic }) => dynamic);
  const unsafeOption = harmless && options.find(({ text }) => !harmless.test(text));
  const isTransparent = harmless && isFixed && !unsafeOption;
  return { commands: at < args.length ? [args.slice(at)] : [], variables, isTransparent, unsafeOption };
}

function shellScript(args: Word[], input: Word | undefined): Unwrapped | undefined {
  const isValue = (at: number): boolean => /^[-+]\w*[oO]$|^--(?:rcfile|init-file)$/.test(args[at - 1]?.text ?? "");
  const first = args.findIndex(({ text }, at) => !/^[-+]/.test(text) && !isValue(at));
  const options = args.slice(0, first < 0 ? undefined : first).map(({ text }) => text);
  const isTransparent = options.every((option) => /^(?:-[ceuxo]+|pipefail)$/.test(option));
  if (options.some((option) => /^-\w*c/.test(option))) return { script: args[first] ?? UNKNOWN, isTransparent };
  if (options.includes("--version")) return undefined;
  const readsInput = first < 0 || options.includes("-s") || /^(?:\/dev\/|<\()/.test(args[first]?.text ?? "");
  return readsInput ? { script: input ?? UNKNOWN, isTransparent } : undefined;
}

/** `find` and `xargs` put names that nobody has seen in place of a placeholder. */
function filled(command: Word[], placeholder: string): Word[] {
  return command.map((word) => (word.text.includes(placeholder) ? { ...word, dynamic: true, isFound: true } : word));
}

function foundCommands(args: Word[], starts: RegExp): Unwrapped | undefined {
  const commands = args.flatMap(({ text }, at) => {
    const rest = starts.test(text) ? args.slice(at + 1) : [];
    const end = rest.findIndex((word) => word.text === ";" || word.text === "+");
    return rest.length ? [filled(rest.slice(0, end < 0 ? undefined : end), "{}")] : [];
  });
  return commands.length ? { commands } : undefined;
}

function scriptAfter(option: RegExp, args: Word[], shell: ShellKind): Unwrapped | undefined {
  const at = args.findIndex(({ text }) => option.test(text));
  return at < 0 ? undefined : { script: joinWords(args.slice(at + 1), " "), shell };
}

function codeIn(program: string, args: Word[], input: Word | undefined): Unwrapped | undefined {
  if (/^(?:ba|da|z|k|a)?sh$/.test(program)) {
    const script = shellScript(args, input);
    return script && { ...script, shell: "bash" };
  }
  const texts = args.map(({ text }) => text);
  switch (program) {
    case "eval":
    case "iex":
    case "invoke-expression":
      return { script: args.length ? joinWords(args, " ") : UNKNOWN };
    case "trap":
      return args[0] && !isOption(args[0].text) ? { script: args[0] } : undefined;
    case "watch":
      return { script: joinWords(afterPrefix(args, { valued: /^-n$/ }).commands?.[0] ?? [], " ") };
    case "env":
      return texts.some((text) => /^(?:-\w*S|--s)/.test(text))
        ? (scriptAfter(/^-S$/, args, "bash") ?? { script: UNKNOWN })
        : undefined;
    case "su":
    case "script":
    case "flock":
    case "npx":
      return program === "npx" && !isOption(texts[0] ?? "")
        ? undefined
        : scriptAfter(/^(?:-c|--command|--call)$/, args, "bash");
    case "cmd":
      return scriptAfter(/^\/\/?[ck]$/i, args, "powershell");
    case "pwsh":
    case "powershell":
      return texts.some((text) => /^-e(?:c|n\w*)?$/i.test(text))
        ? { script: UNKNOWN }
        : scriptAfter(/^-c(?:om\w*)?$/i, args, "powershell");
    case "find":
      return foundCommands(args, /^-(?:exec|ok)(?:dir)?$/);
    case "fd":
      return foundCommands(args, /^(?:-[xX]|--exec(?:-batch)?)$/);
    default:
      return undefined;
  }
}

/** Undefined when the command runs no other. `input` is its here-document. */
export function unwrap([first, ...args]: Word[], input: Word | undefined): Unwrapped | undefined {
  const program = programOf(first?.text);
  const code = codeIn(program, args, input);
  const withSubcommand = PREFIXES.get(`${program} ${args[0]?.text}`);
  const prefix = withSubcommand ?? PREFIXES.get(program);
  if (code || !prefix || (program === "command" && /^-[vV]$/.test(args[0]?.text ?? ""))) return code;
  const inner = afterPrefix(withSubcommand ? args.slice(1) : args, prefix);
  const [command] = inner.commands ?? [];
  if (!command) return undefined;
  if (program !== "xargs") return inner;
  const at = args.slice(0, -command.length).findIndex(({ text }) => /^(?:-[Ii]|--replace)/.test(text));
  if (at < 0) return { ...inner, commands: [[...command, { ...UNKNOWN, isFound: true }]] };
  const given = args[at]?.text === "-I" ? args[at + 1]?.text : args[at]?.text.replace(/^(?:-[Ii]|--replace=?)/, "");
  return { ...inner, commands: [filled(command, given || "{}")] };
}
