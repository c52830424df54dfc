import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import { HOST_SECRETS } from "#kernel/contracts/secrets";
import type { Keys } from "./keys.ts";

export async function shareKeys(keys: Keys, { workspace, dialogs }: CommandInput): Promise<CommandResult> {
  const [own, shared] = [await workspace.find(HOST_SECRETS), await keys.shared()];
  if (!own) return { text: "Your keys are already shared, because this client has no separate key storage." };
  const names = await own.names();
  const replaced = names.filter((name) => shared.places().has(name));
  const detail = [
    `Your keys will move to the system keychain or, if there is none, to ${shared.path}, which only you can read. New keys will be stored there too.`,
    names.length ? `Keys to move: ${names.join(", ")}.` : "",
    replaced.length ? `These keys of the terminal will be replaced: ${replaced.join(", ")}.` : "",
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
