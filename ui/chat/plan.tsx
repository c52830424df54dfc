import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { PlanStep } from "#kernel/contracts/events";
import { send } from "./bridge.ts";
import { features } from "./features.ts";
import { Icon } from "../icon.tsx";
import { focusComposer } from "./store.ts";

const ICONS: Record<PlanStep["status"], string> = { pending: "circle-large", active: "arrow-right", done: "pass" };

/** A ref that is written in place runs again with each drawing, and would take the keyboard whenever the agent moves on. */
const focusOnce = (field: HTMLElement | null): void => field?.focus();

function PlanEditor({ steps, onClose }: { steps: PlanStep[]; onClose: () => void }): VNode {
  const typed = useSignal(steps.map(({ text }) => text).join("\n"));
  const follow = (): void => {
    const lines = typed.value.split("\n").map((line) => line.trim());
    send({
      kind: "plan",
      steps: lines
        .filter(Boolean)
        .map((text) => steps.find((step) => step.text === text) ?? { text, status: "pending" }),
    });
    onClose();
  };
  return (
    <div class="plan-editor">
      <textarea
        aria-label="The plan, one step per line"
        ref={focusOnce}
        value={typed.value}
        onInput={({ currentTarget }) => (typed.value = currentTarget.value)}
      />
      <div class="actions">
        <button class="primary" disabled={!typed.value.trim()} onClick={follow}>
          Follow This Plan
        </button>
        <button onClick={onClose}>Cancel</button>
      </div>
    </div>
  );
}

export function Plan({ steps }: { steps: PlanStep[] }): VNode | null {
  const editing = useSignal(false);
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
        <progress value={done} max={steps.length} aria-hidden="true" />
      </summary>
      {editing.value ? (
        <PlanEditor steps={steps} onClose={() => ((editing.value = false), focusComposer())} />
      ) : (
        <>
          <ol>
            {steps.map(({ text, status }, index) => (
              <li key={index} class={status}>
                <Icon name={ICONS[status]} />
                <span class="unseen">{status}: </span>
                {text}
              </li>
            ))}
          </ol>
          {features.rewriting && done < steps.length && (
            <button class="link" onClick={() => (editing.value = true)}>
              Edit the plan
            </button>
          )}
        </>
      )}
    </details>
  );
}
