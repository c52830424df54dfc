import { signal } from "@preact/signals";
import type { PickerContent, PickerName } from "#kernel/contracts/chat";
import { post } from "./bridge.ts";

/** The picker that is open. It is drawn once the extension has sent its content. */
export const shownPicker = signal<{ name: PickerName; content?: PickerContent } | undefined>(undefined);

export function openPicker(name: PickerName): void {
  if (shownPicker.peek()?.name !== name) shownPicker.value = { name };
  post({ type: "fillPicker", picker: name });
}

export function fillPicker(name: PickerName, content: PickerContent): void {
  if (shownPicker.peek()?.name !== name) return;
  // The list takes the focus, which it must not if the user has gone to an editor meanwhile.
  shownPicker.value = document.hasFocus() ? { name, content } : undefined;
}

export function closePicker(): void {
  shownPicker.value = undefined;
}
