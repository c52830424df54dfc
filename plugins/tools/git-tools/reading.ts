import { inject, injectable } from "#kernel/api";
import { isOpenEntry, PATHS, type Paths, type ResolvedPath } from "#kernel/contracts/files";
import { GIT, type Git } from "#kernel/contracts/git";
import type { Plan, ToolInputs } from "#kernel/contracts/tools";
import { literal, revision } from "./names.ts";

const DEFAULT_COMMITS = 20;

@injectable()
export class ReadingTools {
  constructor(
    @inject(GIT) private readonly git: Git,
    @inject(PATHS) private readonly paths: Paths,
  ) {}

  status(): Plan {
    return this.plan("Git status", this.place(), async (signal) => {
      const text = await this.git.status({ signal, shows: this.isOpen });
      return text.includes("\n") ? text : `${text}\nNothing to commit.`;
    });
  }

  diff({ staged, ref, path }: ToolInputs["git_diff"]): Plan {
    const place = this.place(path);
    const args = [...(staged ? ["--cached"] : []), ...(ref ? [revision(ref)] : [])];
    return this.plan(`Git diff ${[...args, path ?? ""].join(" ")}`.trim(), place, async (signal) => {
      // A blob or tree in place of a commit would show files under other names than their own.
      for (const end of ref?.split(/\.{2,3}/).filter(Boolean) ?? [])
        await this.git.read(["rev-parse", "--verify", `${end}^{commit}`], { signal });
      const { patch, withheld } = await this.git.diff(args, {
        signal,
        path: place.relative,
        shows: this.isOpen,
      });
      const note = withheld.length ? `Protected files not shown: ${withheld.join(", ")}` : "";
      return [patch, note].filter(Boolean).join("\n") || "No changes. Untracked files are listed by git_status.";
    });
  }

  log({ limit = DEFAULT_COMMITS, ref, path }: ToolInputs["git_log"]): Plan {
    const place = this.place(path);
    const format = ["--no-show-signature", "--no-color", "--date=short", "--format=%h %ad %an:%d %s"];
    const args = [
      "log",
      `--max-count=${limit}`,
      ...format,
      ...(ref ? [revision(ref)] : []),
      "--",
      ...(path ? [literal(place.relative)] : []),
    ];
    return this.plan("Git log", place, async (signal) => (await this.git.read(args, { signal })).text || "No commits.");
  }

  branches(): Plan {
    const args = ["branch", "--all", "--no-color", "-vv"];
    return this.plan(
      "List branches",
      this.place(),
      async (signal) => (await this.git.read(args, { signal })).text || "No branches.",
    );
  }

  private readonly isOpen = (name: string): boolean => isOpenEntry(this.paths, name);

  private place(path?: string): ResolvedPath {
    return this.paths.admit(path || ".");
  }

  private plan(title: string, { absolute }: ResolvedPath, read: (signal: AbortSignal) => Promise<string>): Plan {
    return {
      title,
      effects: [{ kind: "file.read", path: absolute }],
      execute: async ({ signal }) => ({ text: await read(signal) }),
    };
  }
}
