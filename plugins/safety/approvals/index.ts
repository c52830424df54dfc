import { approvalFor, exactRequestId, offersOf, type PluginContext, SleepyError, spelledOut } from "#kernel/api";
import { COMMAND_LIST, type CommandInput, type CommandResult } from "#kernel/contracts/commands";
import { waitingQuestion } from "#kernel/contracts/last-run";
import type { ApprovalRequest, Decision } from "#kernel/contracts/tools";

function reportOf(request: ApprovalRequest, decision: Decision): string {
  const offer = offersOf(request).find(({ id }) => id === decision.offer);
  const report = `${decision.approved ? "Approved" : "Rejected"}: ${request.title}`;
  return offer ? `${report}\nFrom now on, SleepyCode will allow ${offer.text}.` : report;
}

async function decide(input: CommandInput, answer: (request: ApprovalRequest) => Decision): Promise<CommandResult> {
  const session = await input.session();
  const request = session?.state().approval?.request;
  const question = session && !request && waitingQuestion(session);
  if (question)
    throw new SleepyError({
      code: "usage.no-approval",
      problem: `The run is waiting for an answer, and not for an approval: ${spelledOut(question.question)}`,
      next: question.options?.length ? `It suggests: ${spelledOut(question.options.join(", "))}` : undefined,
      actions: [{ label: "Answer", command: ["steer", "ANSWER"] }],
    });
  if (!session || !request)
    throw new SleepyError({
      code: "usage.no-approval",
      problem: session ? `No approval is waiting in thread ${session.thread.id}.` : "This folder has no threads yet.",
      next: "Find the thread that is waiting, then approve or reject the request in that thread (--thread selects one).",
      actions: [
        { label: "List the runs", command: ["runs"] },
        { label: "List waiting requests", command: ["audit", "--outcome", "waiting"] },
        { label: "Show the task inbox", command: ["tasks", "inbox"] },
      ],
    });
  const decision = answer(request);
  return {
    text: reportOf(request, decision),
    intent: { kind: "decide", callId: exactRequestId(request), ...decision },
  };
}

export function activate(context: PluginContext): void {
  context.bind(COMMAND_LIST, "approve", (input) =>
    decide(input, (request) => ({
      ...approvalFor(request, input.options),
      note: input.args.join(" ").trim() || undefined,
    })),
  );
  context.bind(COMMAND_LIST, "reject", (input) =>
    decide(input, () => ({ approved: false, note: (input.text ?? input.args.join(" ")).trim() || undefined })),
  );
}
