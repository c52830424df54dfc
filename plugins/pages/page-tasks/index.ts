import type { PluginContext } from "#kernel/api";
import { PAGE_LIST } from "#kernel/contracts/pages";
import { TASKS } from "#kernel/contracts/tasks";
import { hookActs, hookReads } from "./hooks.ts";
import * as runActs from "./run-acts.ts";
import * as runReads from "./run-reads.ts";
import * as taskActs from "./task-acts.ts";
import * as taskReads from "./task-reads.ts";

const reads = { ...taskReads, ...runReads, ...hookReads };
const acts = { ...taskActs, ...runActs, ...hookActs };
export type TasksPage = { reads: typeof reads; acts: typeof acts };

export function activate(context: PluginContext): void {
  context.bind(PAGE_LIST, "tasks", {
    reads,
    acts,
    watch: async (workspace, changed) => (await workspace.get(TASKS)).onChange(changed),
  });
}
