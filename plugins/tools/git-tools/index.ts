import type { PluginContext } from "#kernel/api";
import { type Tool, type ToolInputs, TOOLS } from "#kernel/contracts/tools";
import { ReadingTools } from "./reading.ts";
import { WritingTools } from "./writing.ts";

export function activate(context: PluginContext): void {
  const [reading, writing] = [context.create(ReadingTools), context.create(WritingTools)];
  const bind = <Name extends keyof ToolInputs>(name: Name, prepare: Tool<ToolInputs[Name]>["prepare"]): void =>
    context.bind(TOOLS, name, { prepare });
  bind("git_status", () => reading.status());
  bind("git_diff", (input) => reading.diff(input));
  bind("git_log", (input) => reading.log(input));
  bind("git_commit", (input, run) => writing.commit(input, run));
  bind("git_push", (input, run) => writing.push(input, run));
  bind("git_branch", (input, run) =>
    input.action === "list" || !(input.action ?? input.name) ? reading.branches() : writing.branch(input, run),
  );
}
