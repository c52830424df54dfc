import { join } from "node:path";
import { SleepyError } from "#kernel/api";
import { PATHS } from "#kernel/contracts/files";
import { WORKSPACE } from "#kernel/contracts/kernel";
import type { Profile, Profiles } from "#kernel/contracts/profiles";
import { SHELL } from "#kernel/contracts/shell";
import type { Tool, ToolInputs } from "#kernel/contracts/tools";
import { failuresIn, summaryOf } from "./failures.ts";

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
    next: "Give one as path.",
  });
}

export function runTests(profiles: Profiles): Tool<ToolInputs["run_tests"]> {
  return {
    async prepare({ path, args = [], timeout = 0 }, { scope, settings }) {
      const [{ root }, shell] = [await scope.get(WORKSPACE), await scope.get(SHELL)];
      const near = await profiles.of(path ? (await scope.get(PATHS)).admit(path).absolute : root);
      const profile = near?.test || path ? near : await onlyTested(profiles);
      if (!profile?.test)
        throw new SleepyError({
          code: "tests.undetermined",
          problem: `The test command is undetermined. ${near?.problem ?? ""}`.trim(),
          next: 'Use run_command. The user can set one with "sleepycode profiles set".',
        });
      const separator = args.length && /^npm (test|run \S+)$/.test(profile.test) ? ["--"] : [];
      const shown = [profile.test, ...[...separator, ...args].map((word) => shell.quote(word))].join(" ");
      const [command, cwd] = [profiles.commandLine(profile, shown), join(root, profile.root)];
      return {
        title: `Run ${shown}`,
        effects: [
          { kind: "command", command, cwd, shell: shell.kind, sandboxed: settings.get("sandbox") || undefined },
        ],
        timeoutSeconds:
          timeout > 0 ? Math.min(timeout, MAX_SECONDS) : Math.max(USUAL_SECONDS, settings.get("toolTimeoutSeconds")),
        async execute(context) {
          const { output, exitCode } = await shell.outputOf(command, cwd, context);
          if (exitCode === 0 && NONE_RAN.test(summaryOf(output)))
            return { text: `${shown} found no tests.\n${summaryOf(output)}`, failed: true, details: { exitCode } };
          if (exitCode === 0) return { text: `${shown} passed.\n${summaryOf(output)}`, details: { exitCode } };
          const { log, thread } = context.run;
          const whole = join(thread.blobFolder, log.saveBlob(output, "txt"));
          const ending = exitCode === null ? "was stopped" : `failed with exit code ${exitCode}`;
          return {
            text: `${shown} ${ending}.\n${failuresIn(output)}\n[The whole log is in ${whole}]`,
            failed: true,
            details: { exitCode },
          };
        },
      };
    },
  };
}
