import { join } from "node:path";
import { inject, injectable, SleepyError } from "#kernel/api";
import { PATHS } from "#kernel/contracts/files";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import type { Profile, Profiles } from "#kernel/contracts/profiles";
import type { Run } from "#kernel/contracts/runs";
import { BACKGROUND_ACTION, SHELL, type Shell } from "#kernel/contracts/shell";
import type { Plan, Tool, ToolInputs } from "#kernel/contracts/tools";
import { failuresIn, summaryOf } from "./failures.ts";
import { ProjectProfiles } from "./profiles.ts";

const USUAL_SECONDS = 600;
const MAX_SECONDS = 3600;
/** unittest before Python 3.12, and node:test, call that a success. */
const NONE_RAN = /^Ran 0 tests |^[#ℹ] tests 0$/m;

async function onlyTested(profiles: Profiles): Promise<Profile | undefined> {
  const tested = (await profiles.list()).filter(({ test }) => test);
  if (tested.length < 2) return tested[0];
  throw new SleepyError({
    code: "tests.several-projects",
    problem: `There are several projects: ${tested.map(({ root }) => root).join(", ")}.`,
    next: "Set path to one of them.",
  });
}

type Input = ToolInputs["run_tests"];

@injectable()
export class RunTests implements Tool<Input> {
  private readonly profiles: Profiles;

  constructor(
    @inject(WORKSPACE) private readonly workspace: Workspace,
    @inject(SHELL) private readonly shell: Shell,
    @inject(HOST) host: Host,
  ) {
    this.profiles = new ProjectProfiles(workspace, shell, host);
  }

  async prepare({ path, args = [], timeout = 0 }: Input, run: Run): Promise<Plan> {
    const { scope, settings } = run;
    const {
      workspace: { root },
      shell,
      profiles,
    } = this;
    const near = await profiles.of(path ? (await scope.get(PATHS)).admit(path).absolute : root);
    const profile = near?.test || path ? near : await onlyTested(profiles);
    if (!profile?.test)
      throw new SleepyError({
        code: "tests.undetermined",
        problem: `No test command was detected. ${near?.problem ?? ""}`.trim(),
        next: "Use run_command, or ask the user to set a test command for the project's profile.",
        actions: [{ label: "Show how to set a test command", command: ["help", "profiles", "set"] }],
      });
    const separator = args.length && /^npm (test|run \S+)$/.test(profile.test) ? ["--"] : [];
    const shown = [profile.test, ...[...separator, ...args].map((word) => shell.quote(word))].join(" ");
    const [command, cwd] = [profiles.commandLine(profile, shown), join(root, profile.root)];
    return {
      title: `Run ${shown}`,
      effects: [
        { kind: "command", command, cwd, shell: shell.kind, sandboxed: (await shell.isSandboxed(run)) || undefined },
      ],
      timeoutSeconds:
        timeout > 0 ? Math.min(timeout, MAX_SECONDS) : Math.max(USUAL_SECONDS, settings.get("toolTimeoutSeconds")),
      actions: [BACKGROUND_ACTION],
      async execute(context) {
        const { output, exitCode, job } = await shell.outputOf(command, cwd, context, "asked");
        if (job) return { text: output, details: { job } };
        if (exitCode === 0 && NONE_RAN.test(summaryOf(output)))
          return { text: `${shown} found no tests.\n${summaryOf(output)}`, failed: true, details: { exitCode } };
        if (exitCode === 0) return { text: `${shown} passed.\n${summaryOf(output)}`, details: { exitCode } };
        const { log, thread } = context.run;
        const whole = join(thread.blobFolder, log.saveBlob(output, "txt"));
        const ending = exitCode === null ? "was stopped" : `failed with exit code ${exitCode}`;
        return {
          text: `${shown} ${ending}.\n${failuresIn(output)}\n[The full log is in ${whole}]`,
          failed: true,
          details: { exitCode },
        };
      },
    };
  }
}
