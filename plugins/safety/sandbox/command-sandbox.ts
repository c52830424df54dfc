import { execFile } from "node:child_process";
import { isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import { holds, inject, injectable, messageOf, SleepyError } from "#kernel/api";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import type { Settings } from "#kernel/contracts/settings";
import type { Launch } from "#kernel/contracts/shell";
import { fileRules, type FileRules } from "./file-rules.ts";
import type { Job } from "./launcher.ts";

const TRIAL_MS = 30_000;

function unavailable(cause: string): SleepyError {
  const remedy =
    process.platform === "linux"
      ? "The sandbox needs bubblewrap, socat and user namespaces. The user can install or enable them"
      : "The user can fix this problem";
  return new SleepyError({
    code: "sandbox.unavailable",
    problem: `The sandbox is on but unavailable, so commands cannot run: ${cause.trim().replace(/\.?$/, ".")}`,
    next: `${remedy}, or turn off the sandbox setting. File tools still work.`,
  });
}

/**
 * Starts commands through a launcher process. The library keeps one configuration for its whole process and takes
 * over its signals, while our runs each have their own settings.
 */
@injectable()
export class CommandSandbox {
  private works = false;

  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
  ) {}

  /** Only a real launch shows that the kernel permits it. */
  async check(): Promise<void> {
    if (this.works) return;
    if (process.platform === "win32") throw unavailable("Windows is not supported. Run SleepyCode in WSL 2");
    const nothing: FileRules = { allowWrite: [], denyWrite: [], denyRead: [] };
    const { argv, env } = this.launcher({ argv: ["true"], cwd: this.workspace.root, env: this.host.env }, nothing, []);
    try {
      await promisify(execFile)(process.execPath, argv.slice(1), { env, timeout: TRIAL_MS });
    } catch (error) {
      throw unavailable((error as { stderr?: string }).stderr || messageOf(error).slice(0, 200));
    }
    this.works = true;
  }

  wrap(launch: Launch, settings: Settings, readOnly: string[]): Launch {
    const files = fileRules(this.host, this.workspace, settings.get("sandboxWritable"), readOnly);
    return this.launcher(launch, files, settings.get("sandboxHosts"));
  }

  private launcher({ argv, cwd, env }: Launch, files: FileRules, hosts: string[]): Launch {
    const { productRoot } = this.host;
    // Bubblewrap and socat run unconfined, so they must not come from a folder that a command could have written.
    const isFixed = (folder: string): boolean =>
      isAbsolute(folder) && !files.allowWrite.some((each) => holds(each, folder));
    const helperPath = (env.PATH ?? "").split(":").filter(isFixed).join(":");
    const job: Job = { cwd, files, hosts, helperPath, seccomp: join(productRoot, "seccomp", process.arch) };
    return {
      argv: [process.execPath, join(productRoot, "sandbox.cjs"), JSON.stringify(job), ...argv],
      cwd,
      // In VS Code, execPath is Electron.
      env: { ...env, ELECTRON_RUN_AS_NODE: "1" },
    };
  }
}
