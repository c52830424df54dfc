// A setting as VS Code's Settings editor shows it.
import type { SettingSchema } from "../kernel/contracts/settings.ts";
import { editorId } from "../plugins/vscode/ui-vscode/ids.ts";

const NOT_SET = "Not set here";
const LINK = `[See the value in use](command:${editorId("settingsView.all")})`;

const escaped = (text: string): string => text.replace(/[\\`*_[\]<>~]/g, "\\$&");
const labelOf = (value: unknown): string => (typeof value === "boolean" ? (value ? "On" : "Off") : String(value));

/**
 * VS Code does not know the value in the SleepyCode home folder, so every default is null, which claims nothing. A
 * checkbox would claim "off", so a boolean is a list of choices.
 */
export function editorSetting(schema: SettingSchema): object {
  const standard = Object.entries(schema).filter(([keyword]) => !keyword.startsWith("x-") && keyword !== "description");
  const choices = schema.type === "boolean" ? [true, false] : schema.enum;
  return {
    ...Object.fromEntries(standard),
    type: [schema.type, "null"].flat(),
    default: null,
    ...(choices && { enum: [null, ...choices], enumItemLabels: [NOT_SET, ...choices.map(labelOf)] }),
    markdownDescription: `${escaped(schema.description ?? "")}\n\nIf it is not set here, SleepyCode's own settings apply. ${LINK}.`,
    scope: schema["x-scope"] === "user" ? "application" : "resource",
  };
}
