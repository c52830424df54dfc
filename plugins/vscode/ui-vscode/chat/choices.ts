// What the pickers offer and do, in the chat's page and in the palette alike.
import { window } from "vscode";
import { AGENT_FILES } from "#kernel/contracts/agents";
import { MODE_CHOICES } from "#kernel/contracts/approval-modes";
import type { PickerContent, PickerName } from "#kernel/contracts/chat";
import { runCommand } from "../commands/run-command.ts";
import type { Chat } from "./chat.ts";
import { BY_NAME, CONNECT, listModels } from "./model-choices.ts";

/** A chat fills one picker at a time. */
const filling = new WeakMap<Chat, AbortController>();

async function contentOf({ workspace }: Chat, picker: Exclude<PickerName, "model">): Promise<PickerContent> {
  switch (picker) {
    case "agent": {
      const choices = (await workspace.contributions(AGENT_FILES))
        .filter(({ data }) => data.mode !== "subagent")
        .map(({ name, data }) => ({ value: name, label: name, description: data.description }));
      return { title: "Choose an agent", choices };
    }
    case "approvalMode":
      return {
        title: "Choose what runs without asking",
        note: "A stricter mode applies now. A less strict mode applies from your next message.",
        choices: MODE_CHOICES,
      };
    case "reasoningEffort": {
      const levels = (workspace.settings.schemas.reasoningEffort?.enum ?? []).map(String);
      return {
        title: "Choose the reasoning effort",
        choices: [
          { value: "", label: "Use the default from settings" },
          ...levels.map((value) => ({ value, label: value })),
        ],
      };
    }
  }
}

/** `show` may be called several times, as the choices arrive. */
export async function fillPicker(
  chat: Chat,
  picker: PickerName,
  show: (content: PickerContent) => void,
): Promise<void> {
  filling.get(chat)?.abort();
  const own = new AbortController();
  filling.set(chat, own);
  if (picker === "model") return listModels(chat, (content) => own.signal.aborted || show(content), own.signal);
  const content = await contentOf(chat, picker);
  const current = chat.session.setting(picker) ?? "";
  show({ ...content, choices: content.choices.map((choice) => ({ ...choice, isCurrent: choice.value === current })) });
}

export async function applyPick(chat: Chat, picker: PickerName, value: string): Promise<void> {
  if (value === CONNECT.value) await runCommand(chat, ["login"]);
  else if (value !== BY_NAME.value) chat.choose({ [picker]: value || undefined });
  else {
    const model = (await window.showInputBox({ prompt: "Enter the model's name", ignoreFocusOut: true }))?.trim();
    if (model) chat.choose({ model });
    await chat.page.reveal();
  }
}
