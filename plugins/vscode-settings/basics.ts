import { window } from "vscode";
import type { Row } from "#kernel/contracts/editor-kit";
import type { Place, Section } from "./section.ts";

const textOf = (value: unknown): string => [(value ?? []) as string | number | string[]].flat().join(", ");

function wordsFor(value: unknown): string {
  if (typeof value === "boolean") return value ? "on" : "off";
  // Each number in this view is a limit.
  return value === 0 ? "no limit" : textOf(value) || "none";
}

/** A row that edits one setting in the way that its schema suggests. None if its plugin is off. */
function settingRow(place: Place, key: string, label: string, icon: string, edit = editorFor(place, key)): Row[] {
  const { settings } = place.workspace;
  const [schema, value, origin] = [settings.schemas[key], settings.get(key), settings.origin(key)];
  if (!schema) return [];
  const words = wordsFor(value);
  const description = origin === "user" || origin === "default" ? words : `${words} (from the ${origin})`;
  return [{ label, description, tooltip: `${schema.description}\nsleepycode.${key}`, icon, open: edit }];
}

function editorFor({ host, workspace, kit }: Place, key: string): () => Promise<void> {
  return async () => {
    const { type, enum: choices, description, maxLength } = workspace.settings.schemas[key] ?? {};
    if (type === "boolean" || choices) {
      const items = choices?.map((value) => ({ label: String(value), value })) ?? [
        { label: "On", value: true },
        { label: "Off", value: false },
      ];
      const picked = await window.showQuickPick(items, { title: key, placeHolder: description });
      return picked && kit.saveSetting(key, picked.value);
    }
    const isNumber = type === "number" || type === "integer";
    const validateInput = (text: string): string | undefined => {
      if (type === "integer" && Number(text) % 1) return "Give a whole number.";
      if (isNumber && !(Number(text) >= 0)) return "Give a number, or nothing for the default.";
      return text.length > Number(maxLength) ? `It may have ${Number(maxLength)} characters.` : undefined;
    };
    const value = textOf(host.settings.get(key));
    const text = (await window.showInputBox({ title: key, prompt: description, value, validateInput }))?.trim();
    if (text !== undefined) await kit.saveSetting(key, text ? (isNumber ? Number(text) : text) : undefined);
  };
}

function listRow(place: Place, key: "trustedCommands" | "commandDenylist", label: string, icon: string): Row[] {
  const { host, kit } = place;
  return settingRow(place, key, label, icon, () =>
    kit.editText(`${label}, one a line.txt`, {
      read: () =>
        host.settings
          .get(key)
          .map((line) => `${line}\n`)
          .join(""),
      write: (text) =>
        kit.saveSetting(
          key,
          text.split("\n").flatMap((line) => line.trim() || []),
        ),
    }),
  );
}

export const assistantRows: Section = async (place) => {
  const { host, kit } = place;
  const editInstructions = (): Promise<void> =>
    kit.editText("Custom instructions.md", {
      read: () => host.settings.get("customInstructions"),
      write: (text) => kit.saveSetting("customInstructions", text || undefined),
    });
  return {
    children: [
      ...settingRow(place, "assistantName", "Name", "account"),
      ...settingRow(place, "customInstructions", "Custom instructions", "note", editInstructions),
      { label: "Project memory", icon: "book", open: () => kit.perform("memory") },
      ...settingRow(place, "systemNotifications", "Notifications", "bell"),
    ],
  };
};

export const safetyRows: Section = async (place) => ({
  description: place.workspace.settings.get("approvalMode"),
  children: [
    ...settingRow(place, "approvalMode", "Approval mode", "pass"),
    ...settingRow(place, "sandbox", "Sandbox", "lock"),
    ...listRow(place, "trustedCommands", "Trusted commands", "terminal"),
    ...listRow(place, "commandDenylist", "Denied commands", "circle-slash"),
    ...settingRow(place, "maxSteps", "Steps in a run", "list-ordered"),
    ...settingRow(place, "maxCost", "USD for a run", "credit-card"),
    ...settingRow(place, "dailyBudget", "USD for a day", "calendar"),
  ],
});
