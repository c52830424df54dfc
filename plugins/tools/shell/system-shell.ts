// Loaded at start-up for the prompt section, so everything that runs a process is imported on first use.
import { AGENT_VARIABLE, inject, injectable } from "#kernel/api";
import { WITHOUT_GIT_LOCATION } from "#kernel/contracts/git";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import { SECRETS } from "#kernel/contracts/secrets";
import type {
  Background,
  LastFrames,
  Launch,
  ScriptOptions,
  ScriptResult,
  Shell,
  Started,
  StartOptions,
} from "#kernel/contracts/shell";
import type { ToolContext, ToolResult } from "#kernel/contracts/tools";
import { findShell } from "./find-shell.ts";
import type { Jobs } from "./jobs.ts";
import { isSandboxed, withBlocksReported } from "./sandboxing.ts";

@injectable()
export class SystemShell implements Shell {
  readonly kind: Shell["kind"];
  /** For the model. */
  readonly name: string;
  readonly argv: Shell["argv"];
  readonly isSandboxed = isSandboxed;
  /** Undefined until they are first needed. */
  loadedJobs?: Promise<Jobs>;
  private readonly env: Launch["env"];
  /** Marks the agent's commands, so that they cannot answer for the user. */
  private readonly agentEnv: Launch["env"];

  constructor(
    @inject(HOST) host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
  ) {
    // In a worktree, git must not be led back to the repository whose hook started us.
    this.env = { ...host.env, ...(workspace.root !== workspace.configRoot && WITHOUT_GIT_LOCATION) };
    this.agentEnv = { ...this.env, [AGENT_VARIABLE]: host.home };
    ({ kind: this.kind, name: this.name, argv: this.argv } = findShell(this.env));
  }

  /** A property, so that plugins can pass it to `map`. */
  readonly quote = (word: string): string => {
    if (/^[\w./:=-]+$/.test(word)) return word;
    return `'${this.kind === "bash" ? word.replaceAll("'", "'\\''") : word.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
  };

  async script(command: string, options: ScriptOptions): Promise<ScriptResult> {
    const keys = await this.keyVariables();
    const env = { ...this.env, ...options.env };
    return (await import("./script.ts")).runScript(this.argv(command), { ...options, env }, keys);
  }

  async start(argv: string[], { cwd, env: added, run }: StartOptions): Promise<Started> {
    const keys = await this.keyVariables();
    const { startProcess } = await import("./start-process.ts");
    const lifetime = run && (await this.jobs()).lifetimeOf(run);
    const started = await startProcess(
      { argv, cwd, env: run ? this.agentEnv : this.env },
      keys,
      { ...added, ...lifetime?.env },
      run,
    );
    if (lifetime) started.child.once("close", lifetime.add(started.stop));
    return started;
  }

  async outputOf(
    command: string,
    cwd: string,
    call: ToolContext,
    when?: Background["when"],
  ): ReturnType<Shell["outputOf"]> {
    return (await import("./run-command.ts")).outputOf(command, cwd, call, when);
  }

  async execute(argv: string[], cwd: string, call: ToolContext, background?: Background): Promise<ToolResult> {
    const [{ execute }, jobs] = [await import("./execute.ts"), await this.jobs()];
    const work = (): Promise<ToolResult> => execute({ argv, cwd, env: this.agentEnv }, call, jobs, background);
    return call.call ? work() : withBlocksReported(argv, call, work);
  }

  async lastFrames(onText: (text: string) => void): Promise<LastFrames> {
    return new (await import("./last-frames.ts")).Frames(onText);
  }

  jobs(): Promise<Jobs> {
    return (this.loadedJobs ??= import("./jobs.ts").then(({ Jobs }) => new Jobs()));
  }

  private async keyVariables(): Promise<string[]> {
    return (await this.workspace.find(SECRETS))?.keyVariables() ?? [];
  }
}
