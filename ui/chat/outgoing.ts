// The message that the composer would send now. The chips and the context panel show this same value.
import type { Attachment, UserInput } from "#kernel/contracts/events";
import { changeDraft, draft, editorContext } from "./store.ts";

/** What a message can go without. */
export type Optional = "file" | "selection" | "index";

export function isIncluded(part: Optional): boolean {
  const { omit = [], selectionOff } = draft.value;
  if (part !== "selection") return !omit.includes(part);
  return selectionOff === undefined || selectionOff !== editorContext.value.selectionId;
}

export function include(part: Optional, included: boolean): void {
  if (part === "selection")
    return changeDraft({ selectionOff: included ? undefined : editorContext.value.selectionId });
  const others = (draft.value.omit ?? []).filter((each) => each !== part);
  changeDraft({ omit: included ? others : [...others, part] });
}

/** The editor adds nothing to a slash command, or to a message that was sent before and has what it had then. */
export function takesEditorContext(text = draft.value.text): boolean {
  return draft.value.fixedText === undefined && !text.trimStart().startsWith("/");
}

/** Whether it has what is selected now. One that was added earlier may have the same line numbers and other text. */
export function isSelection({ label, text, ref }: Attachment): boolean {
  const { file, selection, selectedLines } = editorContext.value;
  if (!selection) return false;
  return ref ? ref.value === selection.ref?.value : label.startsWith(`${file?.label}:`) && text === selectedLines;
}

export function outgoing(text = draft.value.text.trim()): UserInput & { attachments: Attachment[] } {
  const { attachments: own = [], fixedText, omit = [] } = draft.value;
  const parts = takesEditorContext(text) ? (["file", "selection"] as const).filter(isIncluded) : [];
  const added = parts.flatMap((part) => editorContext.value[part] ?? []);
  return {
    text,
    attachments: [...own, ...added.filter((each) => each.automatic || !own.some(isSelection))],
    fixedText,
    omit,
  };
}
