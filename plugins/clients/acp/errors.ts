import { RequestError } from "@agentclientprotocol/sdk";
import { actionsOf, recordOf } from "#kernel/api";
import type { Scope } from "#kernel/contracts/kernel";
import type { ErrorRecord } from "#kernel/contracts/problems";
import { actionLines } from "./actions.ts";

const AUTH_REQUIRED = -32000;
const NOT_FOUND = -32002;
const INVALID_PARAMS = -32602;
const INTERNAL = -32603;
const CODES: Record<string, number> = {
  "config.no-model": AUTH_REQUIRED,
  "config.not-connected": AUTH_REQUIRED,
  "model.auth": AUTH_REQUIRED,
  "usage.unknown-thread": NOT_FOUND,
};

export function sentenceOf({ problem, next }: ErrorRecord): string {
  return next ? `${problem} ${next}` : problem;
}

export function protocolError(record: ErrorRecord, scope: Scope): RequestError {
  const code = CODES[record.code] ?? (record.code.startsWith("usage.") ? INVALID_PARAMS : INTERNAL);
  return new RequestError(code, [sentenceOf(record), ...actionLines(actionsOf(record), scope)].join("\n"), record);
}

/** A handler whose errors keep their cause and next step, which the SDK would turn into "Internal error". */
export function explained<Params, Result>(
  scope: Scope,
  handler: (params: Params, signal: AbortSignal) => Result | Promise<Result>,
): (context: { params: Params; signal: AbortSignal }) => Promise<Result> {
  return async ({ params, signal }) => {
    try {
      return await handler(params, signal);
    } catch (error) {
      throw error instanceof RequestError ? error : protocolError(recordOf(error), scope);
    }
  };
}
