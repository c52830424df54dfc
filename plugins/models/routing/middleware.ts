import { inject, injectable, recordOf } from "#kernel/api";
import {
  isTier,
  type Model,
  MODEL_FACTS,
  type ModelFacts,
  type ModelMiddleware,
  MODELS,
  type Models,
} from "#kernel/contracts/models";
import { type Run, topOf } from "#kernel/contracts/runs";
import { SETTINGS, type Settings } from "#kernel/contracts/settings";
import { names } from "./names.ts";

/** What an account gets for a model that its plan or key does not cover. */
const NOT_COVERED = ["model.unknown", "model.no-credit", "model.auth"];
/** What a gateway may answer for a model that it does not have. */
const MAYBE_MISSING = ["model.outage", "model.rejected"];
/** How long such a model is then left alone. */
const UNAVAILABLE_MS = 3600_000;

function isUnavailable(error: unknown, { name }: Model, { thread }: Run): boolean {
  const { code, details } = recordOf(error);
  // A key that is not valid is refused for every model.
  if (details?.status === 401) return false;
  const hasAnswered = thread.events.some((event) => event.type === "assistant" && event.model === name);
  return NOT_COVERED.includes(code) || (MAYBE_MISSING.includes(code) && !hasAnswered);
}

/** A picked model, an agent's own model and a named tier are choices already made. */
function isFixed({ settings, agent }: Run, model: Model): boolean {
  const chosen = settings.get("model") ?? "";
  return (
    !settings.get("routing") || names(settings.get("pinnedModel"), model) || chosen === agent.model || isTier(chosen)
  );
}

@injectable()
export class Router {
  constructor(
    @inject(MODELS) private readonly models: Models,
    @inject(MODEL_FACTS) private readonly facts: ModelFacts,
    @inject(SETTINGS) private readonly settings: Settings,
  ) {}

  readonly middleware: ModelMiddleware = (next) => {
    const { models, facts } = this;
    let previous: string | undefined;
    return async (model, request, options) => {
      const { run } = options;
      // A request with no tools is a summary or a title.
      if (!run || isFixed(run, model) || (!request.tools.length && run.settings.get("toolCalling")))
        return next(model, request, options);
      const ownTier = await models.tierOf(model.info, run);
      if (!ownTier) return next(model, request, options);
      const all = await models.tiers(model.info.provider, run);
      // Signing in saves that day's default, so only a saved model gives way to a newer one in its own tier.
      if (run.settings.origin("model") !== "user") all[ownTier] = model.info.id;
      const isUsable = (id: string): boolean =>
        id === model.info.id || Date.now() - (facts.of({ ...model.info, id }).unavailableAt ?? 0) > UNAVAILABLE_MS;
      const tiers = Object.fromEntries(Object.entries(all).filter(([, id]) => isUsable(id)));
      const routed = await (await import("./route.ts")).route({ model, tiers, request, run, models });
      const tier = Object.keys(tiers).find((each) => tiers[each] === routed.info.id);
      if (routed.name !== previous) this.announce(run, model, routed, tier ?? ownTier);
      previous = routed.name;
      return next(routed, request, options).catch(async (error: unknown) => {
        if (routed.name === model.name || !isUnavailable(error, routed, run)) throw error;
        run.log.append({
          type: "notice",
          level: "warning",
          text: `${recordOf(error).problem} Using ${model.name} instead.`,
        });
        const reply = await next(model, request, options);
        await facts.remember(routed.info, { unavailableAt: Date.now() });
        return reply;
      });
    };
  };

  private announce(run: Run, model: Model, routed: Model, tier: string): void {
    const text = `Routed to ${routed.name} (${tier})`;
    const isNamed = this.settings.origin("model") === "flag" && names(this.settings.get("model"), model);
    const last = run.thread.activeEvents.findLast((event) => event.type === "assistant");
    if (isNamed && routed.name !== model.name)
      topOf(run).log.append({
        type: "notice",
        level: "warning",
        text: `${text} instead of ${model.name}, which you named. To always use the model that you name, add --no-route.`,
        actions: [{ label: "Turn routing off", command: ["route", "off"] }],
      });
    else if (routed.name !== (last?.model ?? model.name))
      run.log.append({ type: "notice", level: "info", text: `${text}.` });
  }
}
