import type { VNode } from "preact";
import type { PlanStep } from "#kernel/contracts/events";
import { Icon } from "./icon.tsx";

const ICONS: Record<PlanStep["status"], string> = { pending: "circle-large", active: "arrow-right", done: "pass" };

export function Plan({ steps }: { steps: PlanStep[] }): VNode | null {
  if (!steps.length) return null;
  const done = steps.filter(({ status }) => status === "done").length;
  return (
    <details class="plan">
      <summary>
        <Icon name="chevron-right" />
        <strong>
          Plan {done}/{steps.length}
        </strong>
        <span class="clipped">{steps.find(({ status }) => status === "active")?.text}</span>
      </summary>
      <ol>
        {steps.map(({ text, status }, index) => (
          <li key={index} class={status}>
            <Icon name={ICONS[status]} />
            <span class="unseen">{status}: </span>
            {text}
          </li>
        ))}
      </ol>
    </details>
  );
}
