// sleepycode/testing: runs a plugin in the real product, in a throwaway home and workspace, with no model.
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { COMMANDS, type CommandResult, type Dialogs } from "../kernel/contracts/commands.ts";
import type { EventOf } from "../kernel/contracts/events.ts";
import type { Workspace } from "../kernel/contracts/kernel.ts";
import { SESSIONS } from "../kernel/contracts/sessions.ts";
import type { SettingOverrides } from "../kernel/contracts/settings.ts";
import { TOOLBOX } from "../kernel/contracts/tools.ts";
import { formatProblem } from "../kernel/util/errors.ts";
import { startSleepyCode } from "./library.ts";

export interface KitOptions {
  /** The workspace's files, by path. */
  files?: Record<string, string>;
  /** The approval mode is `open` unless given here. */
  settings?: SettingOverrides;
}

export interface PluginKit {
  readonly workspace: Workspace;
  /** Takes the call through the pipeline, as a model's would go. Rejects if it needs approval. */
  callTool(name: string, input?: object): Promise<EventOf<"tool-result">>;
  /** Runs a line such as `/greet Sam`. Confirmations get a yes. */
  runCommand(line: string): Promise<CommandResult | undefined>;
  dispose(): Promise<void>;
}

const AGREEING: Dialogs = {
  interactive: false,
  confirm: async () => true,
  pick: async () => undefined,
  input: async () => undefined,
  inform: () => undefined,
  progress: () => undefined,
  openUrl: async () => undefined,
};

/** Rejects, with file, line and cause, if the plugin in `folder` has a problem. */
export async function testPlugin(folder: string, { files = {}, settings }: KitOptions = {}): Promise<PluginKit> {
  const base = fs.mkdtempSync(join(tmpdir(), "sleepycode-kit-"));
  const [home, root] = [join(base, "home"), join(base, "workspace")];
  for (const path of [join(home, "plugins"), root]) fs.mkdirSync(path, { recursive: true });
  fs.symlinkSync(fs.realpathSync(folder), join(home, "plugins", "under-test"), "junction");
  for (const [path, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), text);
  }
  const host = await startSleepyCode({ env: { ...process.env, SLEEPYCODE_HOME: home } });
  const dispose = async (): Promise<void> => {
    await host.dispose();
    fs.rmSync(base, { recursive: true, force: true });
  };
  const workspace = await host.openWorkspace(root, {
    flags: { approvalMode: "open", claudeHooks: false, ...settings },
  });
  const problems = [...(await host.inspectPlugin(folder)).problems, ...(await workspace.problems())];
  if (problems.length) {
    await dispose();
    throw new Error(problems.map(formatProblem).join("\n"));
  }
  const session = (await workspace.get(SESSIONS)).create();
  return {
    workspace,
    dispose,
    callTool: (name, input = {}) =>
      session.withRun(async (run) => {
        const call = { id: `call_${run.thread.events.length}`, name, arguments: JSON.stringify(input) };
        await (await run.scope.get(TOOLBOX)).runCalls([call], run);
        return run.thread.events.findLast(({ type }) => type === "tool-result") as EventOf<"tool-result">;
      }),
    runCommand: async (line) =>
      (await workspace.get(COMMANDS)).runSlash(line, {
        workspace,
        session: async () => session,
        dialogs: AGREEING,
        signal: new AbortController().signal,
      }),
  };
}
