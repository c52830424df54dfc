import { execFile } from "node:child_process";
import { rmSync } from "node:fs";
import { promisify } from "node:util";
import { messageOf, saveFile, SleepyError } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import { HOST } from "#kernel/contracts/kernel";
import { whatNightLacks } from "./credentials.ts";
import { launchOf } from "./launch.ts";
import { OWN_SYSTEM, SYSTEMS } from "./systems.ts";

const system = SYSTEMS[OWN_SYSTEM];
const LINGER = OWN_SYSTEM === "systemd" ? ' To keep it running after you log out, run "loginctl enable-linger".' : "";

async function runAll(commands: string[][], { workspace }: CommandInput, mayFail = false): Promise<void> {
  const { env } = await workspace.get(HOST);
  for (const [program = "", ...args] of commands) {
    await promisify(execFile)(program, args, { env, windowsHide: true }).catch((cause: unknown) => {
      if (!mayFail)
        throw new SleepyError({
          code: "tasks.no-service",
          problem: `The service could not be started. ${messageOf(cause).trim()}`,
          next: 'Have another scheduler call "sleepycode tasks tick" each minute.',
          cause,
        });
    });
  }
}

export async function enable(input: CommandInput): Promise<CommandResult> {
  const launch = await launchOf(input);
  const path = system.path(launch);
  const warnings = await whatNightLacks(launch, input);
  const detail = [
    `It writes ${path}, and runs the tasks of ${input.namesFolder ? input.workspace.root : "every trusted folder"}.`,
    ...warnings,
  ].join("\n");
  if (!(await input.dialogs.confirm("Run scheduled tasks in the background?", detail)))
    return { text: "Nothing was changed.", exitCode: 2 };
  await runAll(system.stop(path), input, true);
  await saveFile(path, system.text(launch));
  await runAll(system.start(path), input);
  return { text: [`Background tasks are on.${LINGER}`, ...warnings].join("\n"), json: { path, warnings } };
}

export async function disable(input: CommandInput): Promise<CommandResult> {
  const path = system.path(await launchOf(input));
  await runAll(system.stop(path), input, true);
  rmSync(path, { force: true });
  return { text: "Background tasks are off.", json: { path } };
}
