// The palette's pickers.
import { type QuickPickItem, window } from "vscode";
import type { PickerContent, PickerItem, PickerName } from "#kernel/contracts/chat";
import { THREADS } from "#kernel/contracts/threads";
import { pickValue } from "../window/dialogs.ts";
import type { Chat } from "./chat.ts";
import { applyPick, fillPicker } from "./choices.ts";

const PICKABLE_THREADS = 500;

type Entry = QuickPickItem & { item?: PickerItem };

const withCheckMark = (label: string, isCurrent = false): string => (isCurrent ? `${label} $(check)` : label);

function entriesOf({ choices, actions = [], problems = [] }: PickerContent): Entry[] {
  return [
    ...choices.map((item) => ({
      item,
      label: withCheckMark(item.label, item.isCurrent),
      description: [item.group, item.description].filter(Boolean).join(", "),
    })),
    ...problems.map((problem) => ({ label: "$(warning) Models could not be listed", detail: problem })),
    ...actions.map((item) => ({ item, label: `$(${item.icon}) ${item.label}`, description: item.description })),
  ];
}

function ask(chat: Chat, picker: PickerName): Promise<PickerItem | undefined> {
  const list = Object.assign(window.createQuickPick<Entry>(), { matchOnDescription: true, ignoreFocusOut: true });
  return new Promise<PickerItem | undefined>((resolve, reject) => {
    list.onDidAccept(() => list.selectedItems[0]?.item && resolve(list.selectedItems[0].item));
    list.onDidHide(() => resolve(undefined));
    // Once it is disposed, VS Code ignores the choices that still arrive.
    fillPicker(chat, picker, (content) => {
      const active = list.activeItems[0]?.item?.value;
      list.placeholder = [content.title, content.note].filter(Boolean).join(". ");
      list.busy = content.waiting !== undefined;
      list.items = entriesOf(content);
      const kept = list.items.find(({ item }) => item && item.value === active && !item.icon);
      if (kept) list.activeItems = [kept];
    }).catch(reject);
    list.show();
  }).finally(() => list.dispose());
}

export async function pickInPalette(chat: Chat, picker: PickerName): Promise<void> {
  const item = await ask(chat, picker);
  if (item?.opens) return pickInPalette(chat, item.opens);
  if (item) await applyPick(chat, picker, item.value);
  await chat.page.reveal();
}

export async function pickThread(chat: Chat): Promise<void> {
  const choices = (await chat.folder.workspace.get(THREADS))
    .list(PICKABLE_THREADS)
    .map(({ id, name, updatedAt, status }) => {
      const time = new Date(updatedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
      const label = withCheckMark(name, id === chat.session.thread.id);
      return { value: id, label, description: status === "done" ? time : `${status} · ${time}` };
    });
  const question = choices.length ? "Open a thread in this folder" : "This folder has no threads yet";
  const id = await pickValue(question, choices);
  if (id) await chat.folder.show(id);
}
