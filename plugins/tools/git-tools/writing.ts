// These run hooks and helpers that the repository configures, so they are commands: they get the same permission check, sandbox and time limit.
import { inject, injectable, SleepyError } from "#kernel/api";
import { isOpenEntry, PATHS, type Paths } from "#kernel/contracts/files";
import { GIT, type Git } from "#kernel/contracts/git";
import { WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import { SHELL } from "#kernel/contracts/shell";
import type { Effect, Plan, ToolInputs, ToolResult } from "#kernel/contracts/tools";
import { literal, revision } from "./names.ts";

const quoted = (word: string): string => (/^[\w./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

@injectable()
export class WritingTools {
  constructor(
    @inject(GIT) private readonly git: Git,
    @inject(PATHS) private readonly paths: Paths,
    @inject(WORKSPACE) private readonly workspace: Workspace,
  ) {}

  async commit({ message, files = [] }: ToolInputs["git_commit"], run: Run): Promise<Plan> {
    const named = files.map((file) => this.paths.admit(file, { keepLink: true }).relative);
    const specs = named.map((path) => (/[*?[\\]|^:/.test(path) ? literal(path) : path));
    const listed = async (...args: string[]): Promise<string[]> =>
      (await this.git.read([...args, "-z", "--", ...specs], { signal: run.signal })).fields;
    const diff = ["diff", "--name-only", "--no-renames", "--relative", "--ignore-submodules=dirty", "--diff-filter=d"];
    const fresh = files.length ? await listed("ls-files", "--others", "--exclude-standard") : [];
    const included = [...fresh, ...(await listed(...diff, "--cached")), ...(files.length ? await listed(...diff) : [])];
    const closed = included.filter((path) => !isOpenEntry(this.paths, path));
    if (closed.length)
      throw new SleepyError({
        code: "git.closed-file",
        problem: `Nothing was committed, because the commit would include protected files: ${[...new Set(closed)].join(", ")}.`,
        next: "List the files to commit, and leave these out.",
      });
    const commands = [
      ...(fresh.length ? [["add", "--", ...specs]] : []),
      ["commit", "-m", message, ...(files.length ? ["--", ...specs] : [])],
    ];
    return this.plan(`Commit "${message.split("\n")[0]}"`, commands, run);
  }

  branch({ action, name, from }: ToolInputs["git_branch"], run: Run): Promise<Plan> {
    if (!action)
      throw new SleepyError({
        code: "git.no-action",
        problem: "The action is missing.",
        next: "Set action to create or switch.",
      });
    const target = action === "create" ? ["-c", revision(name), ...(from ? [revision(from)] : [])] : [revision(name)];
    return this.plan(
      `${action === "create" ? "Create" : "Switch to"} branch ${name}`,
      [["switch", "--no-overwrite-ignore", ...target]],
      run,
    );
  }

  async push(input: ToolInputs["git_push"], run: Run): Promise<Plan> {
    const ask = async (...args: string[]): Promise<string> =>
      (await this.git.read(args, { accept: [1], signal: run.signal })).text;
    const named = input.branch || (await ask("branch", "--show-current"));
    if (!named)
      throw new SleepyError({
        code: "git.no-branch",
        problem: "No branch is checked out: HEAD is detached.",
        next: "Create one with git_branch, or pass the branch to push.",
      });
    const branch = revision(named);
    const remotes = (await ask("remote")).split("\n").filter(Boolean);
    const tracked = await ask("config", `branch.${branch}.remote`);
    const remote =
      input.remote ||
      (await ask("config", `branch.${branch}.pushRemote`)) ||
      (await ask("config", "remote.pushDefault")) ||
      tracked ||
      "origin";
    if (!remotes.includes(remote))
      throw new SleepyError({
        code: "git.no-remote",
        problem: `There is no remote "${remote}".`,
        next: remotes.length
          ? `The remotes are: ${remotes.join(", ")}.`
          : "This repository has no remotes, so nothing was pushed. Tell the user.",
      });
    const address = (await ask("remote", "get-url", "--push", "--", remote)).replace(/\/\/[^/]*@/, "//");
    // Spelled out in full, so that no configured refspec can force it or send it to another branch.
    const command = [
      "push",
      ...(tracked ? [] : ["--set-upstream"]),
      revision(remote),
      `refs/heads/${branch}:refs/heads/${branch}`,
    ];
    const publishing: Effect = {
      kind: "other",
      risk: "R4",
      description: `This push publishes ${branch} to ${address}.`,
    };
    return this.plan(`Push ${branch} to ${remote}`, [command], run, publishing);
  }

  private async plan(title: string, commands: string[][], run: Run, publishing?: Effect): Promise<Plan> {
    const shell = await run.scope.get(SHELL);
    const { root: cwd } = this.workspace;
    const program = this.git.program();
    const command = commands.map((args) => ["git", ...args].map(quoted).join(" ")).join(" && ");
    const sandboxed = (await shell.isSandboxed(run)) || undefined;
    // In auto mode a push needs approval anyway. The sandbox setting, in contrast, confines every command.
    const leavesSandbox = publishing && sandboxed && !run.settings.get("sandbox");
    const place = leavesSandbox ? { outsideSandbox: "A push needs your git credentials." } : { sandboxed };
    return {
      title,
      effects: [...(publishing ? [publishing] : []), { kind: "command", command, cwd, shell: "bash", ...place }],
      async execute(context) {
        let result: ToolResult = { text: "" };
        for (const args of commands) if (!result.failed) result = await shell.execute([program, ...args], cwd, context);
        return result;
      },
    };
  }
}
