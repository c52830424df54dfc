import type { VNode } from "preact";
import { APPROVAL_MODES } from "#kernel/contracts/approval-modes";
import type { PickerName, ViewState } from "#kernel/contracts/chat";
import { shortModelName } from "./format.ts";
import { Icon } from "../icon.tsx";
import { closePicker, openPicker, shownPicker } from "./open-picker.ts";
import { PickerList } from "./picker-list.tsx";

/** The effort is chosen from the model's button. */
const buttonOf = (name: PickerName): string => `pick-${name === "reasoningEffort" ? "model" : name}`;

function Picker({ name, what, value }: { name: PickerName; what: string; value: string }): VNode {
  const label = `${what}: ${value}`;
  const isOpen = shownPicker.value?.content !== undefined && buttonOf(shownPicker.value.name) === buttonOf(name);
  return (
    <button
      id={buttonOf(name)}
      class="quiet picker"
      title={label}
      aria-label={label}
      aria-haspopup="listbox"
      aria-expanded={isOpen}
      // Taking the focus would close the list, and the click would then open it again.
      onMouseDown={(event) => shownPicker.value?.content && event.preventDefault()}
      onClick={() => (isOpen ? leave(name) : openPicker(name))}
      onKeyDown={({ key }) => (key === "ArrowDown" || key === "ArrowUp") && openPicker(name)}
    >
      <span class="clipped">{value}</span>
      <Icon name="chevron-down" />
    </button>
  );
}

function leave(name: PickerName): void {
  closePicker();
  document.getElementById(buttonOf(name))?.focus();
}

export function Pickers({ state: { agent, model, effort, approvalMode } }: { state: ViewState }): VNode {
  const modelName = [model ? shortModelName(model) : "Default", effort].filter(Boolean).join(" · ");
  const { name, content } = shownPicker.value ?? {};
  return (
    <div class="pickers">
      <Picker name="agent" what="Agent" value={agent} />
      <Picker name="model" what="Model" value={modelName} />
      <Picker name="approvalMode" what="Approvals" value={APPROVAL_MODES[approvalMode]?.label ?? approvalMode} />
      {name && content && <PickerList key={name} name={name} content={content} onEscape={() => leave(name)} />}
    </div>
  );
}
