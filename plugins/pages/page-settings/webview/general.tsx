import type { VNode } from "preact";
import { Button } from "#ui/button.tsx";
import { Section } from "#ui/layout.tsx";
import { act } from "./page.ts";
import { WithScope } from "./scope.tsx";

export function General(): VNode {
  return (
    <WithScope>
      {({ field }) => (
        <>
          <Section title="Assistant">
            {field("assistantName", { label: "Name" })}
            {field("customInstructions")}
            {field("systemNotifications", { label: "Notifications" })}
          </Section>
          <Section
            title="Project memory"
            description="Notes about this project that the agent keeps between threads. You can edit them."
          >
            <div class="row">
              <Button icon="book" onClick={() => act("openMemory")}>
                Open project memory
              </Button>
            </div>
          </Section>
          <Section title="Limits">
            {field("maxSteps", { label: "Step limit per run" })}
            {field("maxCost", { label: "Cost limit per run (USD)" })}
            {field("dailyBudget", { label: "Daily budget (USD)" })}
          </Section>
        </>
      )}
    </WithScope>
  );
}
