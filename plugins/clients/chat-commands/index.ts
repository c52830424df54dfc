import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { adoptThreads } from "./adopt.ts";
import { chooseAgent } from "./choices.ts";
import { DefaultMode } from "./default-mode.ts";
import { exportThread } from "./export.ts";
import { help } from "./help.ts";
import { deleteThread, forkThread, labelling, renameThread } from "./organise.ts";
import { permissions } from "./permissions.ts";
import { listThreads, newThread, openThread, searchThreads, showThread } from "./threads.ts";

export function activate(context: PluginContext): void {
  context.bind(COMMAND_LIST, "threads list", listThreads);
  context.bind(COMMAND_LIST, "threads show", showThread);
  context.bind(COMMAND_LIST, "threads search", searchThreads);
  context.bind(COMMAND_LIST, "threads rename", renameThread);
  context.bind(COMMAND_LIST, "threads pin", labelling({ pinned: true }, "Pinned"));
  context.bind(COMMAND_LIST, "threads unpin", labelling({ pinned: false }, "Unpinned"));
  context.bind(COMMAND_LIST, "threads archive", labelling({ archived: true }, "Archived"));
  context.bind(COMMAND_LIST, "threads restore", labelling({ archived: false }, "Restored"));
  context.bind(COMMAND_LIST, "threads fork", forkThread);
  context.bind(COMMAND_LIST, "threads export", exportThread);
  context.bind(COMMAND_LIST, "threads delete", deleteThread);
  context.bind(COMMAND_LIST, "threads adopt", adoptThreads);
  context.bind(COMMAND_LIST, "threads open", openThread);
  context.bind(COMMAND_LIST, "new", newThread);
  context.bind(COMMAND_LIST, "clear", newThread);
  context.bind(COMMAND_LIST, "continue", async () => ({ intent: { kind: "resume" } }));
  context.bind(COMMAND_LIST, "agent", chooseAgent);
  context.bind(COMMAND_LIST, "permissions", permissions);
  context.bind(COMMAND_LIST, "permissions default", (input) => context.create(DefaultMode).run(input));
  context.bind(COMMAND_LIST, "help", help);
}
