import type { ComponentChildren, VNode } from "preact";
import { usageLine } from "#kernel/contracts/spending";
import { post } from "./bridge.ts";
import { features } from "./features.ts";
import { compact } from "./format.ts";
import { tokensPerSecond } from "./speed.ts";
import { stats } from "./store.ts";

/** A click runs `command`, which gives the details. */
function Figure({ title, command, children }: { title: string; command: string; children: ComponentChildren }): VNode {
  if (!features.commands)
    return (
      <span class="line figure" title={title}>
        {children}
      </span>
    );
  return (
    <button class="quiet" title={title} onClick={() => post({ type: "command", words: [command] })}>
      {children}
    </button>
  );
}

export function StatsRow(): VNode {
  const { used, window: size, total } = stats.value;
  return (
    <div class="stats" role="group" aria-label="Usage">
      {used !== undefined && (
        <Figure
          title={`Context window: ${compact(used)} of ${size ? compact(size) : "an unknown number of"} tokens`}
          command="tokens"
        >
          {size && <progress value={used} max={size} aria-hidden="true" />}
          {size ? `${Math.ceil((used / size) * 100)}%` : compact(used)}
          <span class="unseen"> of the context window</span>
        </Figure>
      )}
      {total && (
        <Figure
          title={`Input tokens, output tokens, cache hits and ${total.estimatedRequests ? "estimated " : ""}cost for the whole thread`}
          command="cost"
        >
          ↑{compact(total.input)}
          <span class="unseen"> in, </span> ↓{compact(total.output)}
          <span class="unseen"> out, </span> {usageLine(total)}
        </Figure>
      )}
      {tokensPerSecond.value !== undefined && <span class="speed">~{tokensPerSecond.value} tok/s</span>}
    </div>
  );
}
