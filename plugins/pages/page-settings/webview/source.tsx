import type { VNode } from "preact";
import { Button } from "#ui/button.tsx";
import { Icon } from "#ui/icon.tsx";
import { Badge } from "#ui/layout.tsx";

interface SourceProps {
  /** The field's label. */
  label: string;
  sources: string[];
  /** What to call a value that no layer sets. */
  otherwise?: string;
  /** Absent if there is nothing to remove. */
  onReset?: () => unknown;
}

/** Where a field's value comes from, and its Reset button. */
export function Source({ label, sources, otherwise = "Default", onReset }: SourceProps): VNode {
  // The button goes away, and the keyboard must not start again from the top.
  const reset = async (): Promise<void> => {
    const field = document.activeElement?.closest(".field");
    await onReset?.();
    if (document.activeElement === document.body)
      field?.querySelector<HTMLElement>(":is(input, select, textarea, button)")?.focus();
  };
  return (
    <>
      {sources.length ? <Badge tone="busy">From {sources.join(" and ")}</Badge> : <Badge>{otherwise}</Badge>}
      {onReset && (
        <Button kind="link" label={`Reset ${label}`} onClick={reset}>
          Reset
        </Button>
      )}
    </>
  );
}

/** Says why what the user saved does not apply. */
export function Override({ children }: { children?: string | false }): VNode | null {
  return children ? (
    <p class="override" data-tone="warning" role="status">
      <Icon name="warning" /> {children}
    </p>
  ) : null;
}
