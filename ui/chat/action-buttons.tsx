import type { VNode } from "preact";
import type { ActionSource, ShownAction } from "#kernel/contracts/editor";
import { post, query } from "./bridge.ts";
import { features } from "./features.ts";
import { IconButton } from "../icon.tsx";
import { copy } from "./store.ts";
import { useQuery } from "./use-query.ts";

function ActionButton({ label, command, line, runnable }: ShownAction): VNode {
  if (runnable)
    return (
      <button title={line} onClick={() => post({ type: "runAction", words: command })}>
        {label}
      </button>
    );
  return (
    <p class="line command-line">
      <span>
        {label}: <code>{line}</code>
      </span>
      <IconButton icon="copy" label={`Copy ${line}`} onClick={() => copy(line)} />
    </p>
  );
}

/** The actions of some errors, problems or results. `except` is a command that already has a button elsewhere. */
export function ActionButtons({ of, except }: { of: ActionSource[]; except?: string }): VNode | null {
  const sources = of.flatMap(({ actions, command }) => (actions?.length || command ? { actions, command } : []));
  const { value = [] } = useQuery(features.commands && sources.length ? JSON.stringify(sources) : undefined, () =>
    query("actions", sources),
  );
  const shown = value.filter(({ command }) => command.join(" ") !== except);
  if (!shown.length) return null;
  return (
    <div class="actions">
      {shown.map((action) => (
        <ActionButton key={action.line} {...action} />
      ))}
    </div>
  );
}
