import type { PluginContext } from "#kernel/api";
import { FILE_VIEWS, FILES } from "#kernel/contracts/files";
import { TOOLS } from "#kernel/contracts/tools";
import { ApplyPatch } from "./apply-patch.ts";
import { DeleteFile } from "./delete-file.ts";
import { EditFile } from "./edit-file.ts";
import { ListDirectory } from "./list-directory.ts";
import { MoveFile } from "./move-file.ts";
import { ReadFile } from "./read-file.ts";
import { FileViewer } from "./views.ts";
import { WorkspaceFiles } from "./workspace-files.ts";
import { WriteFile } from "./write-file.ts";

export function activate(context: PluginContext): void {
  context.provide(FILES, context.create(WorkspaceFiles));
  context.provide(FILE_VIEWS, context.create(FileViewer));
  context.bind(TOOLS, "read_file", context.create(ReadFile));
  context.bind(TOOLS, "write_file", context.create(WriteFile));
  context.bind(TOOLS, "edit_file", context.create(EditFile));
  context.bind(TOOLS, "apply_patch", context.create(ApplyPatch));
  context.bind(TOOLS, "delete_file", context.create(DeleteFile));
  context.bind(TOOLS, "move_file", context.create(MoveFile));
  context.bind(TOOLS, "list_directory", context.create(ListDirectory));
}
