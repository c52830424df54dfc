import type { ToolCall } from "#kernel/contracts/models";
import type { Run } from "#kernel/contracts/runs";
import { CallPipeline } from "./pipeline.ts";
import type { ToolList } from "./tool-list.ts";

const MAX_PARALLEL_CALLS = 8;

/** Neighbouring read-only calls run in parallel. Any other runs alone, in the model's order. */
export async function runCalls(calls: ToolCall[], tools: ToolList, run: Run): Promise<void> {
  let batch: ToolCall[] = [];
  const flush = async (): Promise<void> => {
    // Those beside a call that pauses the run still finish and are logged.
    const settled = await Promise.allSettled(batch.map((call) => new CallPipeline(call, tools, run).finish()));
    batch = [];
    for (const each of settled) if (each.status === "rejected") throw each.reason;
  };
  for (const call of calls) {
    const readOnly =
      calls.length > 1 &&
      (await tools.find(call.name).then(
        ({ data }) => data.readOnly,
        () => false,
      ));
    if (!readOnly) await flush();
    batch.push(call);
    if (!readOnly || batch.length === MAX_PARALLEL_CALLS) await flush();
  }
  await flush();
}
