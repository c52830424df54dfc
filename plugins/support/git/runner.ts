import { execFile } from "node:child_process";
import { inject, injectable, SleepyError } from "#kernel/api";
import {
  type Git,
  type GitDiff,
  type GitDiffOptions,
  type GitOptions,
  type GitOutput,
  WITHOUT_GIT_LOCATION,
} from "#kernel/contracts/git";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import { findGit } from "./find-git.ts";

const MAX_OUTPUT_BYTES = 512 * 1024 ** 2;
/** These would change what our paths match. */
const PATHSPEC_MODES = /^GIT_\w+_PATHSPECS$/;
/** A file holds no hooks. On Windows `/dev/null` is a relative folder, which Git LFS would make and fill. */
const NO_HOOKS = `core.hooksPath=${process.execPath}`;

function outputOf(status: number, bytes: Buffer): GitOutput {
  return {
    status,
    bytes,
    get text() {
      return bytes.toString().replace(/\r?\n$/, "");
    },
    get fields() {
      return bytes.toString().split("\0").slice(0, -1);
    },
  };
}

@injectable()
export class GitRunner implements Git {
  private readonly env: NodeJS.ProcessEnv;
  private found?: string;

  constructor(
    @inject(HOST) host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
  ) {
    const inherited = Object.entries(host.env).filter(([name]) => !PATHSPEC_MODES.test(name));
    this.env = {
      ...Object.fromEntries(inherited),
      ...WITHOUT_GIT_LOCATION,
      GIT_TERMINAL_PROMPT: "0",
      GIT_EDITOR: "true",
    };
  }

  program(): string {
    return (this.found ??= findGit(this.env));
  }

  run(args: string[], options: GitOptions = {}): Promise<GitOutput> {
    const { cwd = this.workspace.root, input, signal, accept = [], hooks } = options;
    const given = Object.entries(options.settings ?? {}).map(([key, value]) => `${key}=${value}`);
    const settings = ["core.fsmonitor=", "core.quotePath=false", ...(hooks ? [] : [NO_HOOKS]), ...given];
    const argv = ["--no-pager", ...settings.flatMap((setting) => ["-c", setting]), ...args];
    const env = { ...this.env, ...options.env };
    return new Promise((resolve, reject) => {
      const child = execFile(
        this.program(),
        argv,
        { cwd, env, signal, encoding: "buffer", maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true },
        (error, stdout, stderr) => {
          const status = error ? error.code : 0;
          if (typeof status === "number" && (!status || accept.includes(status)))
            return resolve(outputOf(status, stdout));
          const said = (stderr.length ? stderr : stdout).toString("utf8", 0, 4000).trim() || error?.message;
          reject(new SleepyError({ code: "git.failed", problem: `git ${args[0]} failed: ${said}`, cause: error }));
        },
      );
      // Git may exit without reading it; its status then says why.
      child.stdin?.on("error", () => undefined).end(input);
    });
  }

  async read(args: string[], options: GitOptions = {}): Promise<GitOutput> {
    const settings = [["diff.autoRefreshIndex", "false"], ...(await this.withoutFilters(options))];
    const env: Record<string, string> = { GIT_OPTIONAL_LOCKS: "0", GIT_ALLOW_PROTOCOL: "none", ...options.env };
    let count = Number(this.env.GIT_CONFIG_COUNT ?? 0);
    // Unlike -c, these can carry a filter whose name holds "=".
    for (const [key = "", value = ""] of settings) {
      env[`GIT_CONFIG_KEY_${count}`] = key;
      env[`GIT_CONFIG_VALUE_${count++}`] = value;
    }
    return this.run(args, { ...options, hooks: false, env: { ...env, GIT_CONFIG_COUNT: String(count) } });
  }

  async diff(args: string[], options: GitDiffOptions): Promise<GitDiff> {
    return (await import("./changes.ts")).diff(this, args, { ...options, cwd: options.cwd ?? this.workspace.root });
  }

  async status(options: GitDiffOptions): Promise<string> {
    return (await import("./changes.ts")).status(this, { ...options, cwd: options.cwd ?? this.workspace.root });
  }

  private async withoutFilters({ cwd, signal }: GitOptions): Promise<string[][]> {
    const query = ["config", "-z", "--show-scope", "--name-only", "--get-regexp", "^(filter|lfs\\.extension)\\."];
    const { fields } = await this.run(query, { cwd, signal, accept: [1] });
    const keys = fields.filter((_, index) => index % 2 && ["local", "worktree"].includes(fields[index - 1] ?? ""));
    // The user's own LFS filter would run the extensions that the repository names.
    const filters = keys.map((key) => (key.startsWith("lfs.") ? "filter.lfs" : key.slice(0, key.lastIndexOf("."))));
    return [...new Set(filters)].flatMap((filter) =>
      ["clean", "smudge", "process", "required"].map((part) => [`${filter}.${part}`, ""]),
    );
  }
}
