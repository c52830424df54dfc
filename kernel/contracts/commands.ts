import type { CommandData } from "./generated/command.ts";
import type { Contribution, Workspace } from "./kernel.ts";
import type { Action } from "./problems.ts";
import type { Intent, Session } from "./sessions.ts";
import type { Point, Token } from "./tokens.ts";

export type { CommandData };
export type Surface = "cli" | "slash" | "palette";

export interface Choice {
  value: string;
  label: string;
  description?: string;
}

export interface InputOptions {
  secret?: boolean;
  initial?: string;
  /** Withdraws the question. */
  signal?: AbortSignal;
}

/** How a command talks to the user, on any front end. If no user is present, questions return false or undefined. */
export interface Dialogs {
  readonly interactive: boolean;
  /** The client has no text field, so `input` returns undefined without asking. */
  readonly lacksInput?: boolean;
  /** The user clicked a button and did not type the command, so starting it was not their approval. */
  readonly startedByClick?: boolean;
  /** `-y` answers yes. */
  confirm(question: string, detail?: string): Promise<boolean>;
  /** As `confirm`, where No is a decision too. Undefined if the user cancels. Absent where the two cannot be told apart. */
  decide?(question: string, detail: string, labels: { yes: string; no: string }): Promise<boolean | undefined>;
  pick(question: string, choices: Choice[]): Promise<string | undefined>;
  input(question: string, options?: InputOptions): Promise<string | undefined>;
  /** Opens text in the user's editor, and returns it as they saved it. Undefined if they gave up. Absent where there is no editor. */
  edit?(text: string, fileName: string): Promise<string | undefined>;
  /** Shows a message while the command continues. */
  inform(text: string): void;
  /** As `progress`, for work that ends in a question. If the user turns to something else, the question waits for them. */
  prepareQuestion?(text: string): void;
  /** `fraction` runs from 0 to 1, where known. */
  progress(text: string, fraction?: number): void;
  openUrl(url: string): Promise<void>;
}

/** Whether the user closed an `input` without answering. A command then ends with an empty result, having done nothing. */
export const isDismissed = (answer: string | undefined, dialogs: Dialogs): boolean =>
  answer === undefined && dialogs.interactive && !dialogs.lacksInput;

/** For a command that the user did not start. */
export const NO_DIALOGS: Dialogs = {
  interactive: false,
  confirm: async () => false,
  pick: async () => undefined,
  input: async () => undefined,
  inform: () => undefined,
  progress: () => undefined,
  openUrl: async () => undefined,
};

export interface CommandInput {
  args: string[];
  /** For a slash command, what follows its name, with quotes and line breaks as typed. */
  text?: string;
  /** `cli` if it was given on a command line, where no chat is open. */
  surface?: Surface;
  options: Record<string, string | boolean | string[] | undefined>;
  workspace: Workspace;
  /** The user chose the workspace with `--dir`. False when it is only the current folder. */
  namesFolder?: boolean;
  /** The front end acts on a result's `startIn`. */
  changesFolder?: boolean;
  /** The open chat; in the terminal, that of `--thread`, else the folder's last. Undefined if there is none. */
  session(): Promise<Session | undefined>;
  dialogs: Dialogs;
  signal: AbortSignal;
}

/** Rows that a terminal prints as aligned columns, and that a narrow chat lays out as a list. */
export interface ResultTable {
  rows: string[][];
  headings?: string[];
  /** The column that names each row. The default is the first. */
  nameColumn?: number;
  /** The column that has a finding's `status`, which may be shown as an icon. */
  statusColumn?: number;
  /** Put before each line in a terminal. */
  indent?: string;
}

/** Prose, or a table. */
export type ResultPart = string | ResultTable;

export interface CommandResult<Json = unknown> {
  /** Plain text for people. */
  text?: string;
  /** The same content as `text`, for a front end that lays it out itself. `fromParts` makes both. */
  parts?: ResultPart[];
  /** What `text` is, if not prose. A terminal colours a `diff` and pages a long one, and does not wrap `verbatim` text. */
  format?: "diff" | "verbatim";
  /** What `--json` prints. */
  json?: Json;
  /** What the user may want to run next. */
  actions?: Action[];
  exitCode?: number;
  /** The front end shows this session from now on. */
  switchTo?: Session;
  /** A terminal shows the run of `switchTo` until it ends, or opens its chat. */
  attach?: boolean;
  /** The front end opens this folder and shows a new thread there. It calls `leave` after it has closed that workspace. */
  startIn?: { folder: string; leave: () => Promise<void> };
  /** The front end sends this to the session, and draws the run as usual. */
  intent?: Intent;
  /** A file that the user will want to edit next. An editor opens it. */
  open?: string;
  /** The REPL exits. */
  exit?: boolean;
}

/**
 * The JSON of each command that a view reads, by the command's name. A domain's contract adds its own by merging into
 * this interface. The command returns `ResultOf` its name, so that it and the view cannot disagree.
 */
export interface CommandJson {}

export type ResultOf<Name extends string> = Name extends keyof CommandJson
  ? CommandResult<CommandJson[Name]> & { json: CommandJson[Name] }
  : CommandResult;

export type Command = (input: CommandInput) => Promise<CommandResult>;

export interface CommandMatch {
  command: Contribution<CommandData, Command>;
  /** The words after the command's name. */
  rest: string[];
  surface?: Surface;
}

export interface Commands {
  list(surface: Surface): Promise<Contribution<CommandData, Command>[]>;
  /** The command with the longest name that `words` start with. Fails if they match a group of commands but none of its subcommands. */
  match(words: string[], surface: Surface): Promise<CommandMatch | undefined>;
  /** Parses the options and arguments that the command declares, then runs it. */
  run(match: CommandMatch, input: Omit<CommandInput, "args" | "options">): Promise<CommandResult>;
  /** Runs a line such as `/plugins list`. Undefined when the line is not a slash command, as with `/health returns 500`. */
  runSlash(line: string, input: Omit<CommandInput, "args" | "options">): Promise<CommandResult | undefined>;
}

export interface Finding {
  name: string;
  /** Only `error` fails the command. */
  status: "ok" | "warning" | "error" | "unsupported" | "skipped";
  detail: string;
  /** The facts in `detail`, for `--json`. */
  data?: object;
  actions?: Action[];
}

/** A plugin's part of `doctor`. */
export type HealthCheck = (input: CommandInput) => Promise<Finding[]>;

/** The commands that act on the current thread. An action with one of them is valid only for the thread that gave it. */
const THREAD_COMMANDS: readonly string[] = [
  "continue",
  "background",
  "detach",
  "steer",
  "approve",
  "reject",
  "model",
  "agent",
  "plan",
  "permissions",
  "compact",
  "summary",
  "cost",
  "context",
  "diff",
  "history",
  "keep",
  "undo",
  "redo",
  "revert",
  "rewind",
  "stage",
  "commit",
];

export const actsOnThread = ({ command: [name = "", verb = ""] }: Pick<Action, "command">): boolean =>
  name === "stop"
    ? !verb
    : THREAD_COMMANDS.includes(name) && !(name === "permissions" && ["list", "remove", "default"].includes(verb));

/** The order of a slash menu. Commands without a rank are equal, and come last. */
export const byRank = (a: Pick<CommandData, "rank">, b: Pick<CommandData, "rank">): number =>
  (a.rank ?? Number.MAX_SAFE_INTEGER) - (b.rank ?? Number.MAX_SAFE_INTEGER);

/** Where a command appears if its manifest does not say. */
export const DEFAULT_SURFACES: Surface[] = ["cli", "slash"];

export const COMMANDS: Token<Commands> = "commands";
export const COMMAND_LIST: Point<CommandData, Command> = "commands";
export const HEALTH_CHECKS: Point<{ name: string }, HealthCheck> = "healthChecks";
