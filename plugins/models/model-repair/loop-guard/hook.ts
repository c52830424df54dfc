import { SleepyError } from "#kernel/api";
import type { ThreadEvent } from "#kernel/contracts/events";
import type { ToolCall } from "#kernel/contracts/models";
import type { Run, RunHook } from "#kernel/contracts/runs";
import { TOOLS } from "#kernel/contracts/tools";
import { warn } from "../notices.ts";

const CHANCES_AFTER_WARNING = 2;

interface Streak {
  calls: string;
  results: string;
  length: number;
}

export function loopGuard(): RunHook {
  const streaks = new WeakMap<Run, Streak>();
  return {
    async afterStep({ calls }, run) {
      const limit = run.settings.get("repeatLimit");
      const step = {
        calls: calls.map((call) => `${call.name} ${call.arguments}`).join("\n"),
        results: resultsOf(calls, run.thread.events),
      };
      const before = streaks.get(run);
      const length = before?.calls === step.calls && before.results === step.results ? before.length + 1 : 1;
      streaks.set(run, { ...step, length });
      if (!limit || !calls.length || length < Math.max(limit, 2) || (await onlyWaits(calls, run))) return;

      const what = `${[...new Set(calls.map(({ name }) => name))].join(" and ")} ${length} times in a row`;
      if (length >= limit + CHANCES_AFTER_WARNING) {
        throw new SleepyError({
          code: "model.repeating",
          problem: `The model called ${what}, with the same arguments and result, and continued after a warning.`,
          next: "Tell the model what to try instead, or choose a more capable model.",
        });
      }
      warn(run, `The model has called ${what} with the same result. It will be stopped if it continues.`);
      run.log.append({
        type: "reminder",
        text: `You have called ${what} with the same arguments and got the same result. Try something different, or say what blocks you. The run stops if you keep repeating it.`,
      });
    },
  };
}

/** A result may name the file that holds its full output, which differs with each call. */
function resultsOf(calls: ToolCall[], events: readonly ThreadEvent[]): string {
  const step = events.slice(events.findLastIndex(({ type }) => type === "assistant"));
  const results = calls.map(({ id }) => step.find((event) => event.type === "tool-result" && event.callId === id));
  return results
    .map((event) => (event?.type === "tool-result" ? event.text.replaceAll(event.callId, "") : ""))
    .join("\n");
}

async function onlyWaits(calls: ToolCall[], run: Run): Promise<boolean> {
  const polling = (await run.scope.contributions(TOOLS)).filter(({ data }) => data.polls).map(({ name }) => name);
  return calls.every(({ name }) => polling.includes(name));
}
