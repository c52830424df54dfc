import { window } from "vscode";
import { APPROVAL_MODES } from "#kernel/contracts/editor";
import type { Row } from "#kernel/contracts/editor-kit";
import type { Place, Section } from "./section.ts";
import { TEXT_NAMES } from "./texts.ts";

type Option = { label: string; value: unknown };

const SWITCH: Option[] = [
  { label: "On", value: true },
  { label: "Off", value: false },
];
const MODES: Option[] = Object.entries(APPROVAL_MODES).map(([value, mode]) => ({ value, ...mode }));

const textOf = (value: unknown): string => [(value ?? []) as string | number | string[]].flat().join(", ");

function wordsFor(key: string, value: unknown): string {
  if (key === "approvalMode") return APPROVAL_MODES[String(value)]?.label ?? String(value);
  if (typeof value === "boolean") return value ? "on" : "off";
  // Each number in this view is a limit.
  return value === 0 ? "no limit" : textOf(value) || "none";
}

/** A row that edits one setting in the way that its schema suggests. None if its plugin is off. */
function settingRow(place: Place, key: string, label: string, icon: string): Row[] {
  const { settings } = place.workspace;
  const [schema, value, origin] = [settings.schemas[key], settings.get(key), settings.origin(key)];
  if (!schema) return [];
  const words = wordsFor(key, value);
  const description = origin === "user" || origin === "default" ? words : `${words} (from the ${origin})`;
  return [
    {
      label,
      description,
      tooltip: `${schema.description}\nsleepycode.${key}`,
      icon,
      open: editorFor(place, key, label),
    },
  ];
}

function editorFor({ host, workspace, ui, kit }: Place, key: string, title: string): () => Promise<void> {
  const textName = TEXT_NAMES[key];
  if (textName) return () => ui.openText("settingText", textName);
  return async () => {
    const { type, description, maxLength } = workspace.settings.schemas[key] ?? {};
    if (type === "boolean" || key === "approvalMode") {
      const items = (type === "boolean" ? SWITCH : MODES).map((item) =>
        item.value === host.settings.get(key) ? { ...item, label: `${item.label} $(check)` } : item,
      );
      const picked = await window.showQuickPick(items, { title, placeHolder: description });
      return picked && kit.saveSetting(key, picked.value);
    }
    const isNumber = type === "number" || type === "integer";
    const validateInput = (text: string): string | undefined => {
      if (type === "integer" && Number(text) % 1) return "Give a whole number.";
      if (isNumber && !(Number(text) >= 0)) return "Give a number, or nothing for the default.";
      return text.length > Number(maxLength) ? `It may have ${Number(maxLength)} characters.` : undefined;
    };
    const value = textOf(host.settings.get(key));
    const text = (await window.showInputBox({ title, prompt: description, value, validateInput }))?.trim();
    if (text !== undefined) await kit.saveSetting(key, text ? (isNumber ? Number(text) : text) : undefined);
  };
}

export const assistantRows: Section = async (place) => ({
  children: [
    ...settingRow(place, "assistantName", "Name", "account"),
    ...settingRow(place, "customInstructions", "Custom instructions", "note"),
    { label: "Project memory", icon: "book", open: () => place.kit.perform("memory") },
    ...settingRow(place, "systemNotifications", "Notifications", "bell"),
  ],
});

export const safetyRows: Section = async (place) => ({
  description: wordsFor("approvalMode", place.workspace.settings.get("approvalMode")),
  children: [
    ...settingRow(place, "approvalMode", "Approval mode", "pass"),
    ...settingRow(place, "sandbox", "Sandbox", "lock"),
    ...settingRow(place, "trustedCommands", "Trusted commands", "terminal"),
    ...settingRow(place, "commandDenylist", "Denied commands", "circle-slash"),
    ...settingRow(place, "maxSteps", "Steps in a run", "list-ordered"),
    ...settingRow(place, "maxCost", "USD for a run", "credit-card"),
    ...settingRow(place, "dailyBudget", "USD for a day", "calendar"),
  ],
});
