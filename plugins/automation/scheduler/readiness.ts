// What would keep a task from starting or finishing while nobody is there. It runs none of the task's commands.
import { messageOf } from "#kernel/api";
import type { Workspace } from "#kernel/contracts/kernel";
import { MODELS, PROVIDERS } from "#kernel/contracts/models";
import type { Run } from "#kernel/contracts/runs";
import { SANDBOX, SHELL } from "#kernel/contracts/shell";
import { BACKGROUND_TASKS, type Tasks, type TestStep } from "#kernel/contracts/tasks";
import { POLICY } from "#kernel/contracts/tools";
import { resumeActions } from "./actions.ts";
import { quotedList } from "./text.ts";
import { Zone } from "./zone.ts";

export type Finding = Omit<TestStep, "name">;

export async function scheduleFinding(name: string, tasks: Tasks): Promise<Finding> {
  const task = (await tasks.list()).items.find((each) => each.name === name);
  if (task?.paused)
    return { status: "warning", detail: `The task is paused: ${task.paused}`, actions: resumeActions(task) };
  const [next] = task?.next ?? [];
  if (!next) return { status: "warning", detail: "The scheduled time has passed." };
  const { by, text, actions } = await tasks.scheduling();
  const detail = `The next run is on ${new Zone(task?.timezone).show(Date.parse(next))}. ${text}`;
  return { status: by === "daemon" || by === "tick" ? "ok" : "warning", detail, actions };
}

/** The service does not get the variables of the user's shell. */
export async function backgroundFinding(workspace: Workspace): Promise<Finding | undefined> {
  const service = await workspace.find(BACKGROUND_TASKS);
  if (!service?.isInstalled()) return undefined;
  const { warnings, actions } = await service.checkCredentials();
  return warnings.length ? { status: "warning", detail: warnings.join(" "), actions } : undefined;
}

export async function modelFinding(run: Run): Promise<Finding> {
  const { name, info } = await (await run.scope.get(MODELS)).open(undefined, run);
  const provider = (await run.scope.contributions(PROVIDERS)).find((each) => each.name === info.provider);
  if ((await (await provider?.load())?.isConnected()) !== false)
    return { status: "ok", detail: `The task uses ${name}. No request was sent.` };
  const actions = [{ label: "Connect a model", command: ["login"] }];
  return { status: "error", detail: `The task uses ${name}, but ${info.provider} is not connected.`, actions };
}

export async function approvalFinding(run: Run): Promise<Finding | undefined> {
  const isSandboxed = await (await run.scope.get(SHELL)).isSandboxed(run);
  const checkSandbox = async (): Promise<void> => (await run.scope.get(SANDBOX)).check(run);
  // With the sandbox setting on, no command runs without one.
  if (isSandboxed) await checkSandbox();
  const asks = (await run.scope.get(POLICY)).asksFor?.(run, isSandboxed);
  if (!asks) return undefined;
  const advice = run.approvalMode === "auto" ? "" : ' To let it work alone, use the approval mode "auto".';
  if (asks.edits)
    return { status: "warning", detail: `The run would stop at its first edit, and wait for your approval.${advice}` };
  if (!asks.commands)
    return {
      status: "ok",
      detail: `Edits and ordinary commands need no approval${isSandboxed ? " in the sandbox" : ""}.`,
    };
  const trusted = quotedList(run.settings.get("trustedCommands"));
  const detail = [
    run.prefersSandbox && !isSandboxed && (await checkSandbox().catch(messageOf)),
    `The run would stop at a command${trusted && ` other than ${trusted}`}, and wait for your approval.${advice}`,
  ];
  return { status: "warning", detail: detail.filter(Boolean).join(" ") };
}
