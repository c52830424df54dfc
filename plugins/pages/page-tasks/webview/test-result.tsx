import type { VNode } from "preact";
import { ActionButtons, Button } from "#ui/button.tsx";
import { Icon } from "#ui/icon.tsx";
import { Section, type Tone } from "#ui/layout.tsx";
import type { ShownTest } from "../task-acts.ts";

const LOOKS: Record<string, { icon: string; label: string; tone?: Tone }> = {
  ok: { icon: "pass", label: "Passed", tone: "good" },
  warning: { icon: "warning", label: "Warning", tone: "warning" },
  error: { icon: "error", label: "Error", tone: "error" },
};
const SKIPPED: (typeof LOOKS)[string] = { icon: "circle-slash", label: "Skipped" };

export function Output({ text }: { text: string }): VNode {
  return (
    <pre class="output" tabIndex={0}>
      {text.replace(/^\n+/, "")}
    </pre>
  );
}

export function TestResult({ test, onClose }: { test: ShownTest; onClose: () => void }): VNode {
  const close = <Button kind="quiet" icon="close" label="Close the test result" onClick={onClose} />;
  return (
    <div class="panel" role="status">
      <Section title="Test result" description={test.summary} actions={close}>
        <ul class="steps">
          {test.steps.map(({ name, status, detail, output, actions }) => {
            const { icon, label, tone } = LOOKS[status] ?? SKIPPED;
            return (
              <li key={name} data-tone={tone}>
                <strong>
                  <Icon name={icon} />
                  <span class="unseen">{label}: </span>
                  {name}
                </strong>
                <div class="step-detail">
                  <p>{detail}</p>
                  {output && <Output text={output} />}
                  <div class="row">
                    <ActionButtons actions={actions} />
                  </div>
                </div>
              </li>
            );
          })}
        </ul>
      </Section>
    </div>
  );
}
