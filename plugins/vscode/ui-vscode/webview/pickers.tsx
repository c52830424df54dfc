import type { VNode } from "preact";
import { APPROVAL_MODES } from "#kernel/contracts/approval-modes";
import type { PageAction, ViewState } from "../protocol.ts";
import { post } from "./bridge.ts";
import { shortModelName } from "./format.ts";
import { Icon } from "./icon.tsx";

function Picker({ action, what, value }: { action: PageAction; what: string; value: string }): VNode {
  const label = `${what}: ${value}`;
  return (
    <button
      class={`quiet picker ${action}`}
      title={label}
      aria-label={label}
      aria-haspopup="listbox"
      onClick={() => post({ type: "editorAction", name: action })}
    >
      <span class="clipped">{value}</span>
      <Icon name="chevron-down" />
    </button>
  );
}

export function Pickers({ state: { agent, model, effort, approvalMode } }: { state: ViewState }): VNode {
  const modelName = [model ? shortModelName(model) : "Default", effort].filter(Boolean).join(" · ");
  return (
    <div class="pickers">
      <Picker action="pickAgent" what="Agent" value={agent} />
      <Picker action="pickModel" what="Model" value={modelName} />
      <Picker action="pickApprovalMode" what="Approvals" value={APPROVAL_MODES[approvalMode]?.label ?? approvalMode} />
    </div>
  );
}
