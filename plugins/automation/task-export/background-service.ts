import { execFile } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { promisify } from "node:util";
import { inject, injectable, messageOf, saveFile, SleepyError } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import type { BackgroundTasks } from "#kernel/contracts/tasks";
import { CredentialCheck } from "./credentials.ts";
import { foldersOf, launchOf } from "./launch.ts";
import { OWN_SYSTEM, SYSTEMS } from "./systems.ts";

const system = SYSTEMS[OWN_SYSTEM];
const LINGER = OWN_SYSTEM === "systemd" ? ' To keep it running after you log out, run "loginctl enable-linger".' : "";

/** Installs and removes the system service that runs the task daemon. */
@injectable()
export class BackgroundService implements BackgroundTasks {
  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
    @inject(CredentialCheck) private readonly credentials: CredentialCheck,
  ) {}

  isInstalled(): boolean {
    return existsSync(system.path(foldersOf(this.host)));
  }

  async checkCredentials(): ReturnType<BackgroundTasks["checkCredentials"]> {
    return this.credentials.checkBackground(await launchOf(this.host, { workspace: this.workspace }));
  }

  async enable(input: CommandInput): Promise<CommandResult> {
    const launch = await launchOf(this.host, input);
    const path = system.path(launch);
    const { warnings, actions } = await this.credentials.checkBackground(launch);
    const detail = [
      `SleepyCode will write ${path}, and run the tasks of ${input.namesFolder ? input.workspace.root : "every trusted folder"}.`,
      ...warnings,
    ].join("\n");
    if (!(await input.dialogs.confirm("Run scheduled tasks in the background?", detail)))
      return { text: "Nothing was changed.", actions, exitCode: 2 };
    await this.runAll(system.stop(path), true);
    const wasInstalled = existsSync(path);
    await saveFile(path, system.text(launch));
    try {
      await this.runAll(system.start(path));
    } catch (error) {
      // The file is what says that the service is installed.
      if (!wasInstalled) rmSync(path, { force: true });
      throw error;
    }
    return { text: [`Background tasks are on.${LINGER}`, ...warnings].join("\n"), json: { path, warnings }, actions };
  }

  async disable(): Promise<CommandResult> {
    const path = system.path(foldersOf(this.host));
    await this.runAll(system.stop(path), true);
    rmSync(path, { force: true });
    return { text: "Background tasks are off.", json: { path } };
  }

  private async runAll(commands: string[][], mayFail = false): Promise<void> {
    for (const [program = "", ...args] of commands) {
      await promisify(execFile)(program, args, { env: this.host.env, windowsHide: true }).catch((cause: unknown) => {
        if (!mayFail)
          throw new SleepyError({
            code: "tasks.no-service",
            problem: `The service could not be started. ${messageOf(cause).trim()}`,
            next: "Use another scheduler, such as cron, to run the due tasks every minute.",
            actions: [{ label: "See the command to schedule", command: ["help", "tasks", "tick"] }],
            cause,
          });
      });
    }
  }
}
