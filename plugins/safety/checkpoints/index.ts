// Loaded by the first edit, so all that an edit does not need is imported on first use.
import type { PluginContext } from "#kernel/api";
import { CHANGES } from "#kernel/contracts/changes";
import { FILES } from "#kernel/contracts/files";
import { HOST, WORKSPACE } from "#kernel/contracts/kernel";
import { TOOL_STAGES } from "#kernel/contracts/tools";
import { historyOf } from "./ledger.ts";
import { Recorder } from "./recorder.ts";
import { Store } from "./store.ts";

export function activate(context: PluginContext): void {
  const store = new Store(context.get(HOST), context.get(WORKSPACE));
  const recorder = new Recorder(store);
  const parts = { store, recorder, files: context.get(FILES) };
  context.bind(TOOL_STAGES, "checkpoints", (call, { run }, next) => recorder.editStage(call, run, next));
  context.bind(TOOL_STAGES, "command-checkpoints", (call, tool, next) => recorder.commandStage(call, tool, next));
  context.provide(CHANGES, {
    history: historyOf,
    async files(thread, selection = {}) {
      await recorder.caughtUp();
      return (await import("./changed-files.ts")).changedFiles(store, thread, selection);
    },
    undo: (session, request = {}) =>
      session.withRun(async (run) => (await import("./undo.ts")).undo(parts, run, request)),
    redo: (session, selection = {}) =>
      session.withRun(async (run) => (await import("./undo.ts")).redo(parts, run, selection)),
    keep: (session, selection = {}) => session.withRun(async (run) => (await import("./undo.ts")).keep(run, selection)),
    stage: async (thread, selection = {}) => (await import("./staging.ts")).stage(store, thread, selection),
    commit: async (thread, message, selection = {}) =>
      (await import("./staging.ts")).commit(store, thread, message, selection),
    track: (run, work, title = "Hook") => recorder.track(run, work, { title }),
    userSaved: (absolute, content) => recorder.userSaved(store.pathOf(absolute), content),
  });
}
