import { SleepyError } from "#kernel/api";
import { PATHS } from "#kernel/contracts/files";
import type { Effect, Plan, Tool, ToolContext, ToolInputs, ToolResult } from "#kernel/contracts/tools";
import type { NamedShell } from "./named-shell.ts";
import type { Shells } from "./shells.ts";

type Name = `shell_${"start" | "send" | "read" | "wait" | "list" | "stop"}`;
type Waiting = (shell: NamedShell, context: ToolContext) => Promise<ToolResult>;

const MAX_WAIT_SECONDS = 3600;

function waiting(source: string | undefined, seconds = source ? 30 : 2): Waiting {
  const pattern = source ? new RegExp(source, "m") : undefined;
  return async (shell, context) => {
    const isMissing =
      !(await shell.wait(pattern, Math.min(seconds, MAX_WAIT_SECONDS), context.signal)) && Boolean(pattern);
    return { text: `${shell.read()}${isMissing ? `\n[The output did not match ${source}]` : ""}`, failed: isMissing };
  };
}

const harmless = (title: string, execute: Plan["execute"]): Plan => ({
  title,
  effects: [],
  timeoutSeconds: 0,
  execute,
});

export function toolsOf(shells: Shells): { [Each in Name]: Tool<ToolInputs[Each]> } {
  const commandEffect = (command: string, cwd: string, isSandboxed: boolean): Effect => ({
    kind: "command",
    command,
    cwd,
    shell: shells.kind,
    sandboxed: isSandboxed || undefined,
  });
  return {
    shell_start: {
      async prepare({ name, command, cwd: given = ".", until, timeout }, run) {
        shells.checkFree(name);
        const cwd = (await run.scope.get(PATHS)).admit(given).absolute;
        const wait = waiting(command && until, timeout);
        return {
          title: `Start the shell ${name}${command ? ` with ${command}` : ""}`,
          effects: command ? [commandEffect(command, cwd, await shells.isSandboxed(run))] : [],
          timeoutSeconds: 0,
          async execute(context) {
            const shell = await shells.start(name, cwd, run);
            if (command) shell.send(command);
            return wait(shell, context);
          },
        };
      },
    },
    shell_send: {
      async prepare({ name, command, until, timeout }, run) {
        const shell = shells.named(name);
        const { running, cwd } = shell;
        const refuse = (problem: string, next = "Stop it and start it again."): never => {
          throw new SleepyError({ code: "shell.not-sent", problem: `The shell "${name}" ${problem}.`, next });
        };
        if (shell.hasEnded) refuse("has exited");
        if (!shell.isSandboxed && (await shells.isSandboxed(run))) refuse("was started without the sandbox");
        const wait = waiting(until, timeout);
        // The program may be a shell, so the line is judged as a command; it may not be, so no trusted command covers it.
        const typing: Effect[] = running
          ? [{ kind: "other", description: `This line is sent as input to ${running}.` }]
          : [];
        return {
          title: running ? `Type ${command} in the shell ${name}` : `Run ${command} in the shell ${name}`,
          effects: [commandEffect(command || ":", cwd, shell.isSandboxed), ...typing],
          timeoutSeconds: 0,
          execute(context) {
            if (shell.running !== running || shell.cwd !== cwd)
              refuse(
                "changed its command or folder in the meantime, so nothing was sent",
                "Read its output, then send again.",
              );
            shell.send(running ? command : command || ":");
            return wait(shell, context);
          },
        };
      },
    },
    shell_read: {
      prepare: ({ name }) =>
        harmless(`Read the shell ${name}`, () => Promise.resolve({ text: shells.named(name).read() })),
    },
    shell_wait: {
      prepare: ({ name, pattern, timeout = 30 }) =>
        harmless(`Wait for the shell ${name}`, (context) => waiting(pattern, timeout)(shells.named(name), context)),
    },
    shell_list: { prepare: () => harmless("List the shells", () => Promise.resolve({ text: shells.describe() })) },
    shell_stop: {
      prepare: ({ name }) =>
        harmless(`Stop the shell ${name}`, async () => {
          await shells.stop(name);
          return { text: `Stopped "${name}".` };
        }),
    },
  };
}
