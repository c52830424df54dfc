import { unlinkSync } from "node:fs";
import { inject, injectable, replaceFile, SleepyError } from "#kernel/api";
import { EDITOR_BUFFERS, type Files } from "#kernel/contracts/files";
import { SCOPE, type Scope } from "#kernel/contracts/kernel";
import type { FileDelete, FileWrite } from "#kernel/contracts/tools";
import { isLink, readFromDisk } from "./disk.ts";

export function changedMeanwhile(name: string): SleepyError {
  return new SleepyError({
    code: "file.changed",
    problem: `${name} changed after this change was prepared, so the change was not applied.`,
    next: "Read it again and redo the change.",
  });
}

@injectable()
export class WorkspaceFiles implements Files {
  constructor(@inject(SCOPE) private readonly scope: Scope) {}

  async read(absolute: string): Promise<Buffer | undefined> {
    const editor = await this.scope.find(EDITOR_BUFFERS);
    return (await editor?.unsaved(absolute)) ?? readFromDisk(absolute);
  }

  async apply(change: FileWrite | FileDelete): Promise<void> {
    const { path, before } = change;
    if (change.kind === "file.delete" && isLink(path)) return unlinkSync(path);
    const editor = await this.scope.find(EDITOR_BUFFERS);
    // Without an editor nothing is awaited from here on, so two runs in one process cannot both pass the check.
    const present = (editor && (await editor.unsaved(path))) ?? readFromDisk(path);
    if (present && before ? !present.equals(before) : present !== before) throw changedMeanwhile(path);
    if (editor && (await editor.apply(change))) return;
    if (change.kind === "file.write") replaceFile(path, change.after, { keepAttributes: true });
    else if (present) unlinkSync(path);
  }
}
