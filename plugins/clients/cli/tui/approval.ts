import { effectText, spelledOut } from "#kernel/api";
import type { ApprovalRequest, Decision } from "#kernel/contracts/tools";
import { diffLines } from "../activity.ts";
import type { Output, Paint } from "../output.ts";
import type { Prompts } from "./prompts.ts";

/** Shows all of a request, and takes the answer. Undefined when the user stops the run instead. */
export async function askApproval(
  request: ApprovalRequest,
  prompts: Prompts,
  output: Output,
): Promise<Decision | undefined> {
  const { paint } = output;
  output.lines(requestLines(request, paint));
  const choices = new Map([
    ["y", "yes"],
    ["n", "no"],
    ["r", "reject with a note"],
  ]);
  if (request.rememberAs) choices.set("a", `always: ${spelledOut(request.rememberAs)}`);
  const menu = [...choices, ["Esc", "stop"]].map(([key, label]) => `${paint("cyan", `[${key}]`)} ${label}`);
  for (;;) {
    const key = await prompts.key(`${paint("bold", "Allow?")} ${menu.join("  ")}`, [...choices.keys()]);
    if (!key) return undefined;
    if (key !== "r") return { approved: key !== "n", remember: key === "a" };
    const note = await prompts.input("What should the agent do instead?");
    if (note !== undefined) return { approved: false, note: note.trim() || undefined };
  }
}

function requestLines({ title, agent, reason, effects, segments = [] }: ApprovalRequest, paint: Paint): string[] {
  const parts = segments.map(({ text, allowed, reason: why }) => {
    const differs = why && why !== reason;
    const mark = allowed ? paint("green", "allowed") : paint("yellow", "needs approval");
    return `${mark}  ${spelledOut(text)}${differs ? paint("dim", `  ${spelledOut(why)}`) : ""}`;
  });
  const details = [
    ...effects.filter((effect) => !("diff" in effect)).map(effectText),
    ...parts,
    ...diffLines(effects, paint),
    paint("dim", spelledOut(reason)),
  ];
  return [
    `${paint("yellow", "?")} ${paint("bold", spelledOut(agent ? `${agent}: ${title}` : title))}`,
    ...details.map((line) => `  ${line.replaceAll("\n", "\n  ")}`),
  ];
}
