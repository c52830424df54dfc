import type { EventData } from "./events.ts";
import type { ToolInputs } from "./generated/tool-inputs.ts";
import type { ToolData } from "./generated/tool.ts";
import type { ToolGroupData } from "./generated/tool-group.ts";
import type { ToolSourceData } from "./generated/tool-source.ts";
import type { ToolStageData } from "./generated/tool-stage.ts";
import type { Ordered } from "./generated/ordered.ts";
import type { Image, ToolCall, ToolDefinition, ToolLoad } from "./models.ts";
import type { MoveSides } from "./moves.ts";
import type { Action } from "./problems.ts";
import type { Run } from "./runs.ts";
import type { Point, Token } from "./tokens.ts";

export type { ToolData, ToolInputs };

/** How a front end draws a tool's calls. */
export type ToolDisplay = Pick<ToolData, "icon" | "view">;

/** Paths in effects are absolute, with links resolved. */
export interface FileRead {
  kind: "file.read";
  path: string;
}

export interface FileWrite {
  kind: "file.write";
  path: string;
  /** Undefined when the file is new. */
  before: Buffer | undefined;
  after: Buffer;
  /** For a move: the old path. The same call has a `file.delete` for it, whose `before` is the old content. */
  movedFrom?: string;
  /** The texts before and after that a diff shows in place of the bytes, such as a notebook's cells. No change may be hidden by it. */
  shownAs?: [before: string, after: string];
}

export interface FileDelete {
  kind: "file.delete";
  path: string;
  before: Buffer | undefined;
}

export interface CommandEffect {
  kind: "command";
  command: string;
  cwd: string;
  shell: "bash" | "powershell";
  /** What `Shell.isSandboxed` says, from a tool that starts the command by `Shell.execute`. Policy may then let it run without asking. */
  sandboxed?: boolean;
  /** Why it must run outside the sandbox that other commands run in. The user is asked each time. */
  outsideSandbox?: string;
}

/** Hosts to connect to and absolute paths to write, which the sandbox does not allow by itself. */
export interface SandboxAccess {
  hosts: string[];
  paths: string[];
}

export interface NetworkEffect {
  kind: "network";
  host: string;
}

/** Whatever the other kinds cannot describe, such as an MCP call or a push. */
export interface OtherEffect {
  kind: "other";
  description: string;
  /** R3 unless given. */
  risk?: Risk;
}

export type Effect = FileRead | FileWrite | FileDelete | CommandEffect | NetworkEffect | OtherEffect;

/** An effect as the log keeps it: paths from the workspace root, and a unified diff in place of contents. */
export type EffectRecord = Exclude<Effect, FileWrite | FileDelete> | FileEffectRecord;

export interface FileEffectRecord extends MoveSides {
  kind: "file.write" | "file.delete";
  path: string;
  diff: string;
  added: number;
  removed: number;
  isNew?: boolean;
}

export type Risk = "R0" | "R1" | "R2" | "R3" | "R4" | "R5";
export type ApprovalMode = "ask" | "auto-edits" | "auto" | "open";
/** `denied` by policy, `rejected` by the user, `interrupted` because the process died. */
export type ToolStatus = "done" | "failed" | "denied" | "rejected" | "cancelled" | "interrupted";

export interface ToolResult {
  text: string;
  images?: Image[];
  failed?: boolean;
  /** Data for front ends, such as the rows of the tool's `view`. It is logged, and the model does not see it. */
  details?: Record<string, unknown>;
  /** What the sandbox blocked. The user is asked, and the call runs again if they allow it. */
  blocked?: SandboxAccess;
}

export interface ToolContext {
  callId: string;
  /** The call as it was allowed. Absent for work outside the pipeline, such as a task's check. */
  call?: PreparedCall;
  run: Run;
  /** Fires on cancel and at the time limit. The tool then has a moment to return what it has so far. */
  signal: AbortSignal;
  /** Shows output while the tool runs. */
  output(text: string): void;
  /** Given to a tool. Its time limit stops while it waits for the user's `answer`, and then starts from zero. */
  untimed?: <Answer>(answer: Promise<Answer>) => Promise<Answer>;
  /**
   * Given to a stage with `beforeStart`, for use before it calls `next`. It asks the user to approve the call for this
   * reason, and throws if they reject it or the run pauses. The stage itself acts on the decision's `remember`.
   */
  confirm?(reason: string, rememberAs?: string): Promise<Decision>;
}

/** A piece of a call's work that a simpler tool could do, such as one file of a patch. Rules and hooks for that tool apply to it. */
export interface CallPart {
  /** The simpler tool comes first. */
  tools: string[];
  /** The arguments that the first tool would take. */
  input: Record<string, unknown>;
  effects: Effect[];
}

/** What a call will do, and the function that does exactly that. */
export interface Plan {
  /** One line for people, such as `Edit src/sum.js`. */
  title: string;
  effects: Effect[];
  /** Together they have all of `effects`. */
  parts?: CallPart[];
  /** In place of the `toolTimeoutSeconds` setting; 0 is no limit. */
  timeoutSeconds?: number;
  /** The user is asked in every mode, as for something that keeps running after this run. */
  alwaysAsk?: boolean;
  /** What the user can run while the call runs. */
  actions?: Action[];
  execute(context: ToolContext): Promise<ToolResult>;
}

export interface Tool<Input = never> {
  /** Changes nothing and asks nobody. `input` has passed the tool's schema. A throw becomes the model's result. */
  prepare(input: Input, run: Run): Plan | Promise<Plan>;
}

export interface PreparedCall {
  id: string;
  tool: string;
  input: Record<string, unknown>;
  title: string;
  effects: Effect[];
  /** A run hook has changed the model's arguments to these. */
  isRewritten?: boolean;
  /** Read them with `partsOf`. */
  parts?: CallPart[];
  /** When the call runs again after the sandbox blocked it: all that it has needed so far, and what of that is new. */
  access?: { all: SandboxAccess; added: SandboxAccess };
  /** The verdict's `configuration`, once the user has approved it. The sandbox keeps the rest read-only. */
  approvedConfiguration?: string[];
}

/** One part of a shell command, as policy judged it. */
export interface CommandSegment {
  text: string;
  risk: Risk;
  allowed: boolean;
  reason?: string;
}

export interface Verdict {
  action: "allow" | "ask" | "deny";
  risk: Risk;
  /** The rule that decided, for the audit trail: `mode:open`, `rule:deny`, `hook:NAME`. */
  by: string;
  reason: string;
  segments?: CommandSegment[];
  /** What a decision with `remember` would trust, in words. Absent when it cannot be remembered. */
  rememberAs?: string;
  /** The ways to remember a yes. The first is the one in `rememberAs`. Front ends use `offersOf`. */
  offers?: Offer[];
  /** The configuration files that a command in it plainly changes: absolute paths, or `GIT_SETTINGS`. */
  configuration?: string[];
  /** What to ask, when it is not simply whether the call may run, such as `Allow example.com?` */
  question?: string;
}

export interface Offer {
  /** `project` stores rules, `read-only` stores the rule for read-only commands, and `window` stores nothing. */
  id: "project" | "read-only" | "window";
  /** Follows the word "allow", such as `"npm run test" in this project`. */
  text: string;
}

export interface Policy {
  judge(call: PreparedCall, run: Run): Promise<Verdict>;
  /** Whether an ordinary edit, and an ordinary command that no rule trusts, would need approval in this run. */
  asksFor?(run: Run, isSandboxed: boolean): { edits: boolean; commands: boolean };
  /** Trusts calls like this one, as one of the verdict's offers says. By default that is the first. */
  remember(call: PreparedCall, run: Run, offer?: Offer["id"]): void | Promise<void>;
  /** What the user has allowed until the workspace closes. A worker that takes over a run adds the sender's to its own. */
  readonly allowedForNow?: Set<string>;
}

export type Opinion = Pick<Verdict, "action" | "by" | "reason">;

/** Contributes to the verdict. Policy ranks the result among its own rules. Undefined means no opinion. */
export type ToolGuard = (call: PreparedCall, run: Run) => Promise<Opinion | undefined>;

/** Wraps the execution of allowed calls; the lowest `order` is outermost. */
export type ToolStage = (
  call: PreparedCall,
  context: ToolContext,
  next: () => Promise<ToolResult>,
) => Promise<ToolResult>;

/** Rewrites text before the model, the log or the screen gets it. */
export type OutputFilter = (text: string, run: Run) => string;

export interface ApprovalRequest extends Pick<
  Verdict,
  "risk" | "reason" | "segments" | "rememberAs" | "offers" | "question"
> {
  callId: string;
  tool: string;
  title: string;
  effects: EffectRecord[];
  /** A decision is valid only while the call's effects still have this hash. */
  fingerprint: string;
  /** Each version that hooks made of the arguments. They are used again when the run resumes. */
  rewrites?: object[];
  /** The subagent that asks, if one does. */
  agent?: string;
}

export interface Decision {
  approved: boolean;
  /** A message for the model. */
  note?: string;
  remember?: boolean;
  /** With `remember`: which of the request's offers. By default the first. */
  offer?: Offer["id"];
}

export interface ToolEntry {
  data: ToolData;
  /** Another program checks the arguments too, so a schema that we cannot compile does not block the call. */
  checksOwnInput?: boolean;
  load(): Promise<Tool>;
}

export interface ToolGroup {
  name: string;
  description: string;
  /** What its tools' names start with, so that a call finds the group before it is loaded. */
  prefix: string;
  /** The icon of each of its tools that has none of its own. */
  icon?: string;
  tools(): Promise<ToolEntry[]>;
  /** Advice on using the tools, which the model gets when it loads them. */
  guidance?: () => Promise<string | undefined>;
  /**
   * For a group whose `tools` may be slow: the tools that are already known. With none, the model has to load the group.
   * It is asked before each request, and returns the same array until the tools change.
   */
  known?(): Promise<ToolEntry[] | undefined>;
}

/** Groups known only at run time, such as MCP servers. Listing them must not wait on anything outside. */
export type ToolSource = (run: Run) => Promise<ToolGroup[]>;

/** Whether a run is offered the group that has this condition's name. The first request waits for it. */
export type ToolCondition = (run: Run) => Promise<boolean>;

export interface Toolbox {
  /** What the next request describes. It changes only when the model loads a group, or a group's tools change. */
  definitions(run: Run): Promise<ToolDefinition[]>;
  /** Which of them the model has loaded, and with which call. Undefined when there is nothing to load. */
  loads?(run: Run): Promise<ToolLoad[] | undefined>;
  /** Takes each call through the pipeline and logs its result. Throws only to pause the run, or if the log fails. */
  runCalls(calls: ToolCall[], run: Run): Promise<void>;
  /** As `runCalls`, for a plugin's own call after the model's answer. It never pauses the run: if no user can approve it, it is denied. */
  runOwnCall(name: string, input: object, run: Run): Promise<EventData["tool-result"]>;
}

/** Stands for the repository's own settings, wherever git keeps them. */
export const GIT_SETTINGS = "git settings";

/** The strictest is first. */
export const APPROVAL_MODE_NAMES: readonly ApprovalMode[] = ["ask", "auto-edits", "auto", "open"];

export const TOOLBOX: Token<Toolbox> = "toolbox";
export const POLICY: Token<Policy> = "policy";
export const TOOLS: Point<ToolData, Tool> = "tools";
export const TOOL_GROUPS: Point<ToolGroupData> = "toolGroups";
export const TOOL_CONDITIONS: Point<Ordered, ToolCondition> = "toolConditions";
export const TOOL_SOURCES: Point<ToolSourceData, ToolSource> = "toolSources";
export const TOOL_GUARDS: Point<Ordered, ToolGuard> = "toolGuards";
export const TOOL_STAGES: Point<ToolStageData, ToolStage> = "toolStages";
export const OUTPUT_FILTERS: Point<Ordered, OutputFilter> = "outputFilters";
