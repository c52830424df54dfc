import type { ApprovalRequest } from "./tools.ts";

/** A sandboxed call asks again each time that it is blocked, so the call's id alone does not identify its request. */
export function requestId({ callId, fingerprint, effects, question }: ApprovalRequest): string {
  const mayAskAgain = question || effects.some((effect) => effect.kind === "command" && effect.sandboxed);
  return mayAskAgain ? `${callId}@${fingerprint.slice(0, 8)}` : callId;
}

/** Names the call with its exact arguments and effects, so an answer cannot approve anything but what was shown. */
export const exactRequestId = ({ callId, fingerprint }: ApprovalRequest): string => `${callId}@${fingerprint}`;

/** Whether an answer that names `id`, or nothing, is meant for this request. */
export function isAnswerTo(request: ApprovalRequest, id: string | undefined): boolean {
  return !id || [request.callId, requestId(request), exactRequestId(request)].includes(id);
}
