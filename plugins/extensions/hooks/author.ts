import { existsSync } from "node:fs";
import { join } from "node:path";
import { saveFile, SleepyError } from "#kernel/api";
import { type CommandInput, type CommandResult, isDismissed } from "#kernel/contracts/commands";

const STARTER = `enabled: false # Remove this line once the rule is written.
on: before-tool
match: { tools: [edit_file, write_file], paths: [package-lock.json] }
action: block # Or allow, warn or ask. Or replace this with "run:" and a command that decides.
message: Say what the agent should do instead.
`;

export async function createHook({ args, dialogs, workspace }: CommandInput): Promise<CommandResult> {
  const answer = args[0] ?? (await dialogs.input("The hook's name"));
  if (isDismissed(answer, dialogs)) return {};
  const name = answer ?? "";
  const path = join(workspace.configRoot, ".sleepycode", "hooks", `${name}.yaml`);
  if (!/^\w[\w-]{0,59}$/.test(name) || existsSync(path))
    throw new SleepyError({
      code: "usage.bad-name",
      problem: existsSync(path)
        ? `A hook named "${name}" already exists.`
        : "A hook's name must have 1 to 60 characters, and only letters, digits, _ and -.",
      next: 'Choose a name such as "protect-lockfile".',
    });
  await saveFile(path, STARTER);
  await workspace.reload();
  return { text: `Wrote ${path}`, json: { name, path }, open: path };
}
