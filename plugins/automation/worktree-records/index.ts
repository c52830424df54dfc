// Separate from the worktrees plugin, because a worktree's origin is needed before its workspace can open.
import { realpathSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { holds, ifPresent, inject, injectable, type PluginContext } from "#kernel/api";
import { HOST, type Host, WORKSPACE_ORIGINS } from "#kernel/contracts/kernel";
import { WORKTREE_RECORDS } from "#kernel/contracts/worktree-records";
import { RecordFiles } from "./records.ts";

@injectable()
class WorktreeOrigins {
  constructor(@inject(HOST) private readonly host: Host) {}

  /** Undefined if `root` is not in a worktree, or if the original folder no longer exists. */
  of(root: string): string | undefined {
    return ifPresent(() => {
      const worktrees = realpathSync.native(join(this.host.home, "worktrees"));
      if (!holds(worktrees, root)) return undefined;
      const [repository = "", name = ""] = relative(worktrees, root).split(sep);
      const records = new RecordFiles(join(worktrees, repository));
      return records.names().includes(name) ? realpathSync.native(records.originOf(name)) : undefined;
    });
  }
}

export function activate(context: PluginContext): void {
  const origins = context.create(WorktreeOrigins);
  context.provide(WORKTREE_RECORDS, (folder) => new RecordFiles(folder));
  context.bind(WORKSPACE_ORIGINS, "worktrees", (root) => origins.of(root));
}
