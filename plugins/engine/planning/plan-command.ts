import { SleepyError } from "#kernel/api";
import { AGENTS, PLAN_AGENT } from "#kernel/contracts/agents";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import type { EventOf } from "#kernel/contracts/events";
import type { Session } from "#kernel/contracts/sessions";
import { editPlan, withEditedPlan } from "./edited-plan.ts";
import { lastPlan } from "./proposal.ts";

const LEAVE_ACTION = { label: "Leave plan mode", command: ["plan", "off"] };
/** A thread that has no message yet does not log its choices. */
const chosenBefore = new WeakMap<Session, unknown>();

/** The agents that the user had before plan mode, the latest first. */
function earlierAgents(session: Session, { workspace }: CommandInput): string[] {
  const logged = session.thread.events.flatMap((event) => (event.type === "choices" ? [event.values.agent] : []));
  return [workspace.settings.get("agent"), chosenBefore.get(session), ...logged]
    .reverse()
    .filter((name): name is string => typeof name === "string" && name !== PLAN_AGENT);
}

/** The agent that takes over, and what it is told. With `mustEdit`, an agent that only reads is passed over. */
async function successor(
  session: Session,
  input: CommandInput,
  mustEdit: boolean,
): Promise<{ agent: string; prompt: string }> {
  const agents = await input.workspace.get(AGENTS);
  const { agent = "build", prompt = "Carry out the plan above." } = (await agents.get(PLAN_AGENT)).handoff ?? {};
  const [name] = earlierAgents(session, input);
  const earlier = name ? await agents.get(name).catch(() => undefined) : undefined;
  const fits = earlier && earlier.name !== PLAN_AGENT && !(mustEdit && earlier.editPaths?.length === 0);
  return { agent: fits ? earlier.name : agent, prompt };
}

function finishedPlan(session: Session): EventOf<"assistant"> {
  const plan = session.setting("agent") === PLAN_AGENT ? lastPlan(session.thread) : undefined;
  if (plan && !session.state().running) return plan;
  throw new SleepyError({
    code: "usage.no-plan",
    problem: "No plan is waiting for your answer.",
    next: session.state().running ? "Wait for the turn to end." : "Describe the task in plan mode first.",
  });
}

function enter(session: Session, task: string): CommandResult {
  if (session.setting("agent") !== PLAN_AGENT) chosenBefore.set(session, session.setting("agent"));
  session.choose({ agent: PLAN_AGENT });
  if (task) return { intent: { kind: "prompt", text: task } };
  return { text: "Plan mode is on. Nothing is changed until you approve a plan.", actions: [LEAVE_ACTION] };
}

async function approve(session: Session, input: CommandInput): Promise<CommandResult> {
  finishedPlan(session);
  const { agent, prompt } = await successor(session, input, true);
  const message = await withEditedPlan(
    { text: prompt, omit: ["index"] },
    { thread: session.thread, scope: input.workspace },
  );
  session.choose({ agent });
  return { intent: { kind: "prompt", ...message } };
}

/** A word is a subcommand only when it stands alone, so "/plan edit the parser" is a task. */
export async function planCommand(input: CommandInput): Promise<CommandResult> {
  const session = await input.session();
  if (!session) throw new SleepyError({ code: "usage.no-thread", problem: "Plan mode needs an open chat." });
  const typed = (input.text ?? input.args.join(" ")).trim();
  switch (typed.toLowerCase()) {
    case "on":
      return enter(session, "");
    case "off": {
      if (session.setting("agent") !== PLAN_AGENT) return { text: "Plan mode is not on." };
      const { agent } = await successor(session, input, false);
      session.choose({ agent });
      return { text: `Plan mode is off. The agent is ${agent}.` };
    }
    case "approve":
      return approve(session, input);
    case "revise": {
      finishedPlan(session);
      const change = (await input.dialogs.input("What should change in the plan?"))?.trim();
      return change ? enter(session, change) : { text: "To revise the plan, send a message that says what to change." };
    }
    case "edit":
      return editPlan(session.thread, finishedPlan(session), input, () => approve(session, input));
    default:
      return enter(session, typed);
  }
}
