import type { PluginContext } from "#kernel/api";
import { PLAN_AGENT } from "#kernel/contracts/agents";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { RUN_HOOKS } from "#kernel/contracts/runs";
import { type Tool, type ToolInputs, TOOLS } from "#kernel/contracts/tools";
import { lastPlan, PLAN_READY } from "./proposal.ts";

const NOBODY =
  "The user is not available to answer. Choose the safest reasonable option, and say in your answer what you assumed.";

const updatePlan: Tool<ToolInputs["update_plan"]> = {
  prepare: ({ steps }) => ({
    title: "Update the plan",
    effects: [],
    async execute({ run }) {
      run.log.append({ type: "plan", steps: steps.map(({ text, status }) => ({ text, status })) });
      return {
        text: `The plan is shown: ${steps.filter(({ status }) => status === "done").length} of ${steps.length} done.`,
      };
    },
  }),
};

const askUser: Tool<ToolInputs["ask_user"]> = {
  prepare: ({ question, options }) => ({
    title: `Ask: ${question}`,
    effects: [],
    timeoutSeconds: 0,
    async execute({ run, callId }) {
      const answer = await run.ask({ callId, question, options });
      return answer === undefined ? { text: NOBODY } : { text: `The user answered: ${answer}`, details: { answer } };
    },
  }),
};

export function activate(context: PluginContext): void {
  context.bind(TOOLS, "update_plan", updatePlan);
  context.bind(TOOLS, "ask_user", askUser);
  context.bind(COMMAND_LIST, "plan", async (input) => (await import("./plan-command.ts")).planCommand(input));
  context.bind(RUN_HOOKS, "plan-mode", {
    onPrompt: async (input, run) =>
      run.agent.name === PLAN_AGENT ? (await import("./edited-plan.ts")).withEditedPlan(input, run) : undefined,
    onEnd({ agent, parent, log, thread }, { status }) {
      if (agent.name !== PLAN_AGENT || parent || status === "paused") return;
      if (status === "done" || lastPlan(thread)) log.append({ type: "notice", ...PLAN_READY });
    },
  });
}
