import { effectText, offersOf, spelledOut } from "#kernel/api";
import type { ApprovalRequest, Decision, Offer } from "#kernel/contracts/tools";
import { diffLines } from "../activity.ts";
import type { Paint } from "../output.ts";
import { page, pagerFor } from "../programs/pager.ts";
import type { Prompts } from "./prompts.ts";
import type { Screen } from "./screen.ts";

/** The keys for a request's offers, in their order. */
const OFFER_KEYS = ["a", "b"];

/** Takes the answer to a request that has been printed. Undefined when the user stops the run instead. */
export async function askApproval(
  request: ApprovalRequest,
  prompts: Prompts,
  screen: Screen,
): Promise<Decision | undefined> {
  const { paint } = screen.output;
  const lines = requestLines(request, paint);
  // A pager that opened by itself would take the keys of a message being typed.
  const isLong = pagerFor(screen, lines) !== undefined;
  const offers = offersOf(request).slice(0, OFFER_KEYS.length);
  const keys = ["y", "n", "r", ...(isLong ? ["v"] : []), ...OFFER_KEYS.slice(0, offers.length)];
  for (;;) {
    const key = await prompts.key(menuOf(request, offers, isLong, paint), keys);
    if (!key) return undefined;
    if (key === "v") {
      await page(screen, lines);
      continue;
    }
    const offer = offers[OFFER_KEYS.indexOf(key)];
    if (offer) return { approved: true, remember: true, offer: offer.id };
    if (key !== "r") return { approved: key === "y", remember: false };
    const note = await prompts.input("What should the agent do instead?");
    if (note !== undefined) return { approved: false, note: note.trim() || undefined };
  }
}

function menuOf({ question }: ApprovalRequest, offers: Offer[], isLong: boolean, paint: Paint): string {
  const choice = (key: string | undefined, label: string): string => `${paint("cyan", `[${key}]`)} ${label}`;
  const isForProject = question && offers.length === 1 && offers[0]?.id === "project";
  const answers = [
    choice("y", question ? "once" : "yes"),
    ...(isForProject ? [choice(OFFER_KEYS[0], "for this project")] : []),
    choice("n", "no"),
    choice("r", "reject with a note"),
    ...(isLong ? [choice("v", "view in the pager")] : []),
    choice("Esc", "stop"),
  ];
  const rules = offers.map(({ text }, index) => choice(OFFER_KEYS[index], `always allow ${spelledOut(text)}`));
  return [`${paint("bold", "Allow?")} ${answers.join("  ")}`, ...(isForProject ? [] : rules)].join("\n       ");
}

export function requestLines(request: ApprovalRequest, paint: Paint): string[] {
  const { title, question, agent, reason, effects, segments = [] } = request;
  const heading = question ?? title;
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
    `${paint("yellow", "?")} ${paint("bold", spelledOut(agent ? `${agent}: ${heading}` : heading))}`,
    ...details.map((line) => `  ${line.replaceAll("\n", "\n  ")}`),
  ].flatMap((line) => line.split("\n"));
}
