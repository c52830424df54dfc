import type { PermissionOption, RequestPermissionResponse, ToolCallContent } from "@agentclientprotocol/sdk";
import { effectText } from "#kernel/api";
import type { ApprovalRequest, Decision } from "#kernel/contracts/tools";
import { fenced, type Peer } from "./peer.ts";
import { describeCall, textContent } from "./tool-calls.ts";

/** Undefined when the user stopped the turn instead. Any answer but a known yes is a no. */
export async function askPermission(
  peer: Peer,
  { request, diffs, root }: { request: ApprovalRequest; diffs: ToolCallContent[]; root: string },
  cancellationSignal: AbortSignal,
): Promise<Decision | undefined> {
  const { callId, agent, title, rememberAs } = request;
  const options: PermissionOption[] = [{ optionId: "allow", name: "Allow", kind: "allow_once" }];
  if (rememberAs) options.push({ optionId: "always", name: `Always allow: ${rememberAs}`, kind: "allow_always" });
  options.push({ optionId: "reject", name: "Reject", kind: "reject_once" });
  const toolCall = {
    toolCallId: callId,
    ...describeCall(request, root),
    title: agent ? `${agent}: ${title}` : title,
    content: [...diffs, textContent(fenced(explanationOf(request).join("\n")))],
  };
  const { outcome } = await peer.client.request<RequestPermissionResponse>(
    "session/request_permission",
    { sessionId: peer.sessionId, toolCall, options },
    { cancellationSignal },
  );
  if (outcome.outcome !== "selected") return undefined;
  const remember = Boolean(rememberAs) && outcome.optionId === "always";
  return { approved: remember || outcome.optionId === "allow", remember };
}

function explanationOf({ effects, segments = [], reason }: ApprovalRequest): string[] {
  return [
    ...effects.filter((effect) => !("diff" in effect)).map(effectText),
    ...segments.map((part) => `${part.allowed ? "allowed" : "needs approval"}  ${part.text}`),
    reason,
  ];
}
