import type { VNode } from "preact";
import { usageLine } from "#kernel/contracts/spending";
import { post } from "./bridge.ts";
import { compact } from "./format.ts";
import { tokensPerSecond } from "./speed.ts";
import { stats } from "./store.ts";

export function StatsRow(): VNode {
  const { used, window: size, total } = stats.value;
  return (
    <div class="stats" role="group" aria-label="Usage">
      {used !== undefined && (
        <button
          class="quiet"
          title={`Context window: ${compact(used)} of ${size ? compact(size) : "an unknown number of"} tokens`}
          onClick={() => post({ type: "command", words: ["tokens"] })}
        >
          {size && <progress value={used} max={size} aria-hidden="true" />}
          {size ? `${Math.ceil((used / size) * 100)}%` : compact(used)}
          <span class="unseen"> of the context window</span>
        </button>
      )}
      {total && (
        <button
          class="quiet"
          title={`Input tokens, output tokens, cache hits and ${total.estimatedRequests ? "estimated " : ""}cost for the whole thread`}
          onClick={() => post({ type: "command", words: ["cost"] })}
        >
          ↑{compact(total.input)}
          <span class="unseen"> in, </span> ↓{compact(total.output)}
          <span class="unseen"> out, </span> {usageLine(total)}
        </button>
      )}
      {tokensPerSecond.value !== undefined && <span class="speed">~{tokensPerSecond.value} tok/s</span>}
    </div>
  );
}
