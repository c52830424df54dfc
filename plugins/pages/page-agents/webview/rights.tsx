import type { VNode } from "preact";
import type { AgentRights } from "#kernel/contracts/agents";
import type { Reading } from "#ui/connect.ts";
import { Icon } from "#ui/icon.tsx";
import { Badge, Section } from "#ui/layout.tsx";
import { Loaded } from "#ui/states.tsx";

const ICONS = { yes: "check", limited: "shield", no: "circle-slash" };

export function Rights({ read, isUnsaved }: { read: Reading<AgentRights | undefined>; isUnsaved?: boolean }): VNode {
  return (
    <Section
      title={isUnsaved ? "What it can do once saved" : "What it can do"}
      actions={read.value?.isReadOnly && <Badge tone="good">Read-only</Badge>}
    >
      <Loaded read={read}>
        {(value) => (
          <ul class="rights">
            {value?.rights.map(({ text, state }, index) => (
              <li key={index} class={state === "no" ? "muted" : undefined}>
                <Icon name={ICONS[state]} />
                {text}
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  );
}
