import type { VNode } from "preact";
import { useId, useState } from "preact/hooks";
import { SelectControl } from "#ui/controls.tsx";
import { Badge } from "#ui/layout.tsx";
import type { ToolRule } from "../tool-rules.ts";
import { act } from "./page.ts";

const OPTIONS = [
  { value: undefined, label: "Follow the mode" },
  { value: "allow", label: "Allow" },
  { value: "ask", label: "Always ask" },
  { value: "deny", label: "Never" },
];

export const RULE_BADGES = {
  allow: <Badge tone="good">Allowed</Badge>,
  ask: <Badge tone="warning">Always asks</Badge>,
  deny: <Badge tone="error">Never runs</Badge>,
};

/** Saves the user's own rule for a tool. */
export function ToolRuleSelect({ tool, own }: { tool: string; own?: ToolRule }): VNode {
  const id = useId();
  const [pending, setPending] = useState<{ rule?: ToolRule }>();
  const save = (value: unknown): void => {
    const choice = { rule: value as ToolRule | undefined };
    setPending(choice);
    void act("saveToolRule", { tool, ...choice }).finally(() =>
      setPending((last) => (last === choice ? undefined : last)),
    );
  };
  return (
    <>
      <label class="unseen" for={id}>
        When {tool} may run
      </label>
      <SelectControl
        attributes={{ id }}
        label={tool}
        options={OPTIONS}
        value={pending ? pending.rule : own}
        onChange={save}
      />
    </>
  );
}
