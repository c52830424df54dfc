import type { VNode } from "preact";
import { Button } from "#ui/button.tsx";
import { openPage } from "#ui/calls.ts";
import { Icon } from "#ui/icon.tsx";
import { Banner } from "#ui/states.tsx";
import type { Overview } from "../task-reads.ts";
import { act } from "./page.ts";

/** Says what starts the tasks. With `onlyTrouble`, it is silent when they run without the user. */
export function SchedulingBanner({
  overview,
  onlyTrouble,
}: {
  overview: Overview;
  onlyTrouble?: boolean;
}): VNode | null {
  const { by, text, actions, isServiceInstalled } = overview.scheduling;
  if (by === "off") {
    const open = <Button onClick={() => openPage(["settings", "all", "tasksHooks"])}>Open settings</Button>;
    return (
      <Banner tone="warning" actions={open}>
        {text}
      </Banner>
    );
  }
  if (!overview.tasks.some(({ state, next }) => state === "scheduled" && next)) return null;
  if (actions.length || by === "nothing" || by === "open") {
    const fix = actions[0] && <Button onClick={() => act("setBackground", true)}>{actions[0].label}</Button>;
    return (
      <Banner tone={by === "nothing" ? "warning" : "busy"} actions={fix}>
        {text}
      </Banner>
    );
  }
  return onlyTrouble ? null : (
    <p class="row muted">
      <Icon name="pass" />
      {text}
      {isServiceInstalled && (
        <Button kind="link" onClick={() => act("setBackground", false)}>
          Disable background tasks
        </Button>
      )}
    </p>
  );
}
