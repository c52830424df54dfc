// The settings that are too long for an input box, as texts for an editor.
import type { EditorText } from "#kernel/contracts/editor";
import type { EditorKit } from "#kernel/contracts/editor-kit";
import type { Host } from "#kernel/contracts/kernel";

export const TEXT_NAMES: Partial<Record<string, string>> = {
  customInstructions: "Custom instructions.md",
  trustedCommands: "Trusted commands, one per line.txt",
  commandDenylist: "Denied commands, one per line.txt",
};

export function settingText(name: string, host: Host, kit: EditorKit): EditorText | undefined {
  // A tab that VS Code restores may have the name that an earlier version gave it.
  const key = Object.keys(TEXT_NAMES).find((each) => TEXT_NAMES[each] === name.replace("one a line", "one per line"));
  if (key === "customInstructions")
    return { read: () => host.settings.get(key), write: (text) => kit.saveSetting(key, text || undefined) };
  if (key !== "trustedCommands" && key !== "commandDenylist") return undefined;
  return {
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
  };
}
