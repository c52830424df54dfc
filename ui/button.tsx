import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { ShownAction } from "#kernel/contracts/editor";
import { runAction } from "./calls.ts";
import { Icon } from "./icon.tsx";

interface ButtonProps {
  /** While its promise is pending, the button is busy and ignores clicks. */
  onClick: () => unknown;
  kind?: "primary" | "quiet" | "link";
  icon?: string;
  /** For screen readers and the tooltip, where the text alone is not enough. */
  label?: string;
  disabled?: boolean;
  children?: ComponentChildren;
}

/** Runs one piece of work at a time. A failure goes on to the page, which shows it. */
function useBusy(): [boolean, (work: () => unknown) => void] {
  const [isBusy, setBusy] = useState(false);
  const run = (work: () => unknown): void => {
    const result = isBusy ? undefined : work();
    if (!(result instanceof Promise)) return;
    setBusy(true);
    void result.finally(() => setBusy(false));
  };
  return [isBusy, run];
}

export function Button({ onClick, kind, icon, label, disabled, children }: ButtonProps): VNode {
  const [isBusy, run] = useBusy();
  return (
    <button
      type="button"
      class={kind}
      title={label}
      aria-label={label}
      // A button that is really disabled would lose the focus.
      aria-disabled={isBusy || undefined}
      disabled={disabled}
      onClick={() => run(onClick)}
    >
      {icon && <Icon name={isBusy ? "loading codicon-modifier-spin" : icon} />}
      {children}
    </button>
  );
}

interface SwitchProps {
  label: string;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => unknown;
}

export function Switch({ label, checked, disabled, onChange }: SwitchProps): VNode {
  const [isBusy, run] = useBusy();
  return (
    <button
      type="button"
      role="switch"
      class="switch"
      title={label}
      aria-label={label}
      aria-checked={checked}
      aria-disabled={isBusy || undefined}
      disabled={disabled}
      onClick={() => run(() => onChange(!checked))}
    />
  );
}

/** A button for each action of an error or a result. A command that only a terminal has is shown to copy. */
export function ActionButtons({ actions, onRun }: { actions: ShownAction[]; onRun?: () => void }): VNode {
  return (
    <>
      {actions.map(({ label, command, line, runnable }) => (
        <Button
          key={line}
          icon={runnable ? undefined : "copy"}
          onClick={() => runAction({ label, command }).then(onRun)}
        >
          {runnable ? label : line}
        </Button>
      ))}
    </>
  );
}
