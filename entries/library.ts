// The package's public API. sleepycode/contracts/* has the rest of the types.
import type { LiveEvent, RunOutcome, ThreadEvent } from "../kernel/contracts/events.ts";
import type { Host } from "../kernel/contracts/kernel.ts";
import { SESSIONS } from "../kernel/contracts/sessions.ts";
import type { SettingOverrides } from "../kernel/contracts/settings.ts";
import type { ApprovalRequest, Decision } from "../kernel/contracts/tools.ts";
import { LibraryTurn } from "./library-turn.ts";
import { startProduct } from "./start.ts";

export type { Command } from "../kernel/contracts/commands.ts";
export type { PluginContext, Workspace } from "../kernel/contracts/kernel.ts";
export type { Provider } from "../kernel/contracts/models.ts";
export type { Loop, Run, RunHook } from "../kernel/contracts/runs.ts";
export type { Session } from "../kernel/contracts/sessions.ts";
export type { Effect, Plan, Tool, ToolResult } from "../kernel/contracts/tools.ts";
export type { ApprovalRequest, Decision, Host, LiveEvent, RunOutcome, ThreadEvent };
export type { Background } from "../kernel/contracts/background.ts";
export type { ListedRun, RunList } from "../kernel/contracts/run-list.ts";
export { BACKGROUND } from "../kernel/contracts/background.ts";
export { endOfRun } from "../kernel/contracts/last-run.ts";
export { exactRequestId } from "../kernel/contracts/request-id.ts";
export { RUN_LIST } from "../kernel/contracts/run-list.ts";
export { deliver } from "../kernel/contracts/sessions.ts";
export { SESSIONS };

export interface StartOptions {
  /** Used instead of `process.env`. */
  env?: Readonly<Record<string, string | undefined>>;
  /** Services that your program supplies to plugins, by name. */
  services?: Record<string, unknown>;
}

export interface PromptOptions extends StartOptions {
  /** The workspace; the current folder by default. */
  dir?: string;
  /** The thread to continue. If another process is running it, the prompt is queued there. */
  thread?: string;
  /** These override every other layer of settings, as flags do. */
  settings?: SettingOverrides;
  onEvent?: (event: ThreadEvent | LiveEvent) => void;
  /** Without it, a call that needs approval pauses the run. */
  approve?: (request: ApprovalRequest) => Decision | Promise<Decision>;
  signal?: AbortSignal;
}

export interface PromptResult extends RunOutcome {
  thread: string;
  /** The model's last message. */
  text: string;
}

/** Starts SleepyCode inside another program. Dispose the host when done. */
export function startSleepyCode(options: StartOptions = {}): Promise<Host> {
  return startProduct({ env: options.env, services: options.services, kind: "library" });
}

/** Starts SleepyCode, does one task and stops it again. Rejects only when the run cannot start. */
export async function runPrompt(prompt: string, options: PromptOptions = {}): Promise<PromptResult> {
  const { dir = ".", thread, settings } = options;
  const host = await startSleepyCode(options);
  try {
    const sessions = await (await host.openWorkspace(dir, { flags: settings })).get(SESSIONS);
    const session = thread ? sessions.open(thread) : sessions.create();
    return await new LibraryTurn(session, options).run(prompt);
  } finally {
    await host.dispose();
  }
}
