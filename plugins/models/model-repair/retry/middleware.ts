import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, inject, injectable, recordOf, SleepyError } from "#kernel/api";
import type { ModelFailureDetails } from "#kernel/contracts/model-failures";
import { MODEL_FAMILIES, type ModelFamilies } from "#kernel/contracts/model-families";
import type { CallOptions, Complete, Model, ModelMiddleware, ModelReply, ModelRequest } from "#kernel/contracts/models";
import { SETTINGS, type Settings } from "#kernel/contracts/settings";
import { withStallTimeout } from "./stall.ts";

const FIRST_DELAY_MS = 500;
const LONGEST_BACKOFF_MS = 30_000;
const LONGEST_ASKED_WAIT_MS = 300_000;
const RETRIES_WHEN_UNREACHABLE = 2;

export const isTransient = (error: unknown): boolean =>
  ["model.rate-limit", "model.outage", "model.interrupted"].includes(codeOf(error) ?? "");

/** Tools run only once a whole reply is back, so sending a request again cannot run one twice. */
@injectable()
export class Retry {
  constructor(
    @inject(SETTINGS) private readonly settings: Settings,
    @inject(MODEL_FAMILIES) private readonly families: ModelFamilies,
  ) {}

  readonly middleware: ModelMiddleware = (next) => {
    const timeoutFactors = new Map<string, number>();
    return (model, request, options) => this.send(next, timeoutFactors, model, request, options);
  };

  /** `timeoutFactors` lasts for the run, because a model that was slow in one step is slow in the next. */
  private async send(
    next: Complete,
    timeoutFactors: Map<string, number>,
    model: Model,
    request: ModelRequest,
    options: CallOptions,
  ): Promise<ModelReply> {
    const settings = options.run?.settings ?? this.settings;
    // Such a server's silence is no sign of trouble, unless the user has said how long is too long.
    const isQuiet =
      settings.origin("stallTimeoutSeconds") === "default" && this.families.of(model.info).sendsCallsWhole;
    for (let retries = 0; ; retries++) {
      const timeoutFactor = timeoutFactors.get(model.name) ?? 1;
      const limits = {
        first: settings.get("firstOutputTimeoutSeconds") * timeoutFactor,
        between: settings.get(isQuiet ? "firstOutputTimeoutSeconds" : "stallTimeoutSeconds") * timeoutFactor,
      };
      try {
        return await withStallTimeout(model.name, limits, options, (inner) => next(model, request, inner));
      } catch (error) {
        if (options.signal.aborted || options.isTest || !isTransient(error)) throw error;
        const record = recordOf(error);
        const {
          retryAfterMs = 0,
          unreachable,
          stalled,
        } = (record.details ?? {}) as ModelFailureDetails & { stalled?: boolean };
        if (retryAfterMs > LONGEST_ASKED_WAIT_MS) {
          const problem = `${record.problem} The server asks you to wait ${Math.ceil(retryAfterMs / 60_000)} minutes.`;
          throw new SleepyError({ ...record, problem });
        }
        const allowed = Math.min(settings.get("maxRetries"), unreachable ? RETRIES_WHEN_UNREACHABLE : Infinity);
        if (retries >= allowed) throw error;
        if (stalled) timeoutFactors.set(model.name, timeoutFactor * 2);
        const backoff = Math.min(FIRST_DELAY_MS * 2 ** retries, LONGEST_BACKOFF_MS) * (1 - Math.random() / 4);
        const delay = Math.max(retryAfterMs, backoff);
        options.onDelta?.({ type: "restart" });
        options.run?.log.append({
          type: "notice",
          level: "warning",
          text: `${record.problem} Retrying in ${(delay / 1000).toFixed(1)} s (${retries + 1} of ${allowed}).`,
          retry: { attempt: retries + 1, of: allowed, problem: record.problem },
        });
        await sleep(delay, undefined, { signal: options.signal });
      }
    }
  }
}
