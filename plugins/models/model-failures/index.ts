import { codeOf, messageOf, type PluginContext } from "#kernel/api";
import { TOO_LARGE } from "#kernel/contracts/http";
import { MODEL_FAILURES, type ModelFailure } from "#kernel/contracts/model-failures";
import { classify } from "./classify.ts";

const NOTHING_THERE = /^(ECONNREFUSED|ENOTFOUND|EHOSTUNREACH|ENETUNREACH|EPROTO)$/;
const BAD_CERTIFICATE = /CERT|SIGNATURE/;

export function activate(context: PluginContext): void {
  context.provide(MODEL_FAILURES, { classify, unreachable, interrupted });
}

/** fetch and the SDKs wrap the system's error, which is the one that says what happened. */
function rootOf(error: unknown): unknown {
  return error instanceof Error && error.cause instanceof Error ? rootOf(error.cause) : error;
}

function unreachable(service: string, cause: unknown): ModelFailure {
  const root = rootOf(cause);
  const code = codeOf(root) ?? "";
  const problem = `Could not reach ${service}: ${messageOf(root) || code}.`;
  if (BAD_CERTIFICATE.test(code)) {
    const next = "If you trust its certificate, set NODE_EXTRA_CA_CERTS to the issuer's certificate file.";
    return { code: "model.rejected", problem, next, details: {} };
  }
  if (code === "ERR_INVALID_CHAR")
    return { code: "model.rejected", problem, next: "Remove line breaks from the key and headers.", details: {} };
  return {
    code: "model.outage",
    problem,
    next: "Check that the server is running and that the address and any proxy are right, then continue the thread.",
    details: { unreachable: NOTHING_THERE.test(code) || code.startsWith("config.") },
  };
}

function interrupted(service: string, cause?: unknown): ModelFailure {
  const problem = `The answer from ${service} was cut off (${cause ? messageOf(rootOf(cause)) : "it had no finish reason"}).`;
  // A retry would pay for the same flood again.
  if (codeOf(rootOf(cause)) === TOO_LARGE)
    return { code: "model.rejected", problem, next: "Check the server, or choose another model.", details: {} };
  return {
    code: "model.interrupted",
    problem,
    next: "Continue the thread to try again.",
    details: {},
  };
}
