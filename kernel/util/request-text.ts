// An approval request in plain text. Whatever can be approved is shown whole, with nothing that could hide a part of it.
import type { CommandInput } from "../contracts/commands.ts";
import { storedOffers } from "../contracts/permission-rules.ts";
import type { ApprovalRequest, Decision, EffectRecord, Offer } from "../contracts/tools.ts";
import { SleepyError } from "./errors.ts";

const CONTROLS_AND_BIDI = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

export const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Control characters are spelled out, as dropping a sequence would hide its contents. */
export function spelledOut(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(CONTROLS_AND_BIDI, escaped);
}

/** Empty for the old path of a move, because the new path describes it. */
export function effectText(effect: EffectRecord): string {
  if ("diff" in effect) {
    if (effect.movedTo) return "";
    if (effect.movedFrom) return spelledOut(`Moves ${effect.movedFrom} to ${effect.path}\n${effect.diff}`.trimEnd());
    const verb = effect.kind === "file.delete" ? "Deletes" : effect.isNew ? "Creates" : "Changes";
    return spelledOut(`${verb} ${effect.path}\n${effect.diff}`.trimEnd());
  }
  if (effect.kind === "command") {
    const confinement = effect.outsideSandbox ? "outside the sandbox" : effect.sandboxed && "in the sandbox";
    const place = [effect.cwd && `in ${effect.cwd}`, confinement].filter(Boolean).join(", ");
    return spelledOut([`$ ${effect.command.replaceAll("\n", "\n  ")}`, place].filter(Boolean).join("\n"));
  }
  if (effect.kind === "other") return spelledOut(effect.description);
  return spelledOut(effect.kind === "network" ? `Connects to ${effect.host}` : `Reads ${effect.path}`);
}

/** All that the call will do, and why it asks. */
export function requestText({ effects, reason, question }: ApprovalRequest): string {
  const why = spelledOut([reason, question].filter(Boolean).join(" "));
  return [...new Set([...effects.map(effectText).filter(Boolean), why])].join("\n");
}

/** The ways in which a yes to this request can be remembered. */
export function offersOf({ offers, rememberAs }: Pick<ApprovalRequest, "offers" | "rememberAs">): Offer[] {
  return offers ?? (rememberAs ? [{ id: "window", text: `${rememberAs} until SleepyCode closes` }] : []);
}

/** The yes of an `approve` command, which `--always` and `--read-only` remember. */
export function approvalFor(request: ApprovalRequest, options: CommandInput["options"]): Decision {
  const { always, "read-only": readOnly } = options;
  if (!always && !readOnly) return { approved: true };
  const offer = storedOffers(request).find(({ id }) => !readOnly || id === "read-only");
  if (offer) return { approved: true, remember: true, offer: offer.id };
  throw new SleepyError({
    code: "usage.no-offer",
    problem: readOnly
      ? "The rule for read-only commands does not cover this request."
      : "This request has no rule that can be remembered.",
    next: `Nothing was approved. To approve it once, leave out ${readOnly ? "--read-only" : "--always"}.`,
  });
}
