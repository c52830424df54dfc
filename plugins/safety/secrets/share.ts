import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import { HOST_SECRETS } from "#kernel/contracts/secrets";
import type { Keys } from "./keys.ts";

export async function shareKeys(keys: Keys, { workspace, dialogs }: CommandInput): Promise<CommandResult> {
  const [own, shared] = [await workspace.find(HOST_SECRETS), await keys.shared()];
  if (!own) return { text: "This front end has no store of its own, so its keys are shared already." };
  const names = await own.names();
  const replaced = names.filter((name) => shared.places().has(name));
  const detail = [
    `They go to the system keychain or, where there is none, to ${shared.path}, which only you can read. So do later ones.`,
    names.length ? `To move: ${names.join(", ")}.` : "",
    replaced.length ? `This replaces the terminal's own: ${replaced.join(", ")}.` : "",
  ];
  if (
    !(await dialogs.confirm(
      "Share VS Code's keys with the terminal and scheduled tasks?",
      detail.filter(Boolean).join("\n"),
    ))
  )
    return { text: "Nothing was changed.", exitCode: 1 };
  await workspace.saveSetting("shareKeys", true);
  for (const name of names) {
    const value = await own.get(name);
    if (value) await shared.set(name, value);
    await own.delete(name);
  }
  return { text: "Your keys are now shared with the terminal and scheduled tasks.", json: { moved: names } };
}
