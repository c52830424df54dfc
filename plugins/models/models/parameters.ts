import { recordOf } from "#kernel/api";
import type { ModelFailureDetails } from "#kernel/contracts/model-failures";
import type { ModelFacts, OptionalParameters } from "#kernel/contracts/models";
import type { Settings } from "#kernel/contracts/settings";

export function optionalParameters(facts: ModelFacts, defaults: Settings): OptionalParameters {
  return {
    async negotiate({ model, run, optional, send }) {
      const settings = run?.settings ?? defaults;
      const refusedUnder = `${settings.get("reasoningEffort") ?? ""}${settings.get("maxOutputTokens") ?? ""}`;
      const before = facts.of(model);
      const known = ((before.refusedUnder ?? "") === refusedUnder && before.refused) || [];
      for (let refused = known; ;) {
        try {
          const reply = await send(refused);
          // Only an answer shows that the parameter was to blame.
          if (refused !== known) await facts.remember(model, { refused, refusedUnder });
          return reply;
        } catch (error) {
          const candidates = optional().filter((name) => !refused.includes(name));
          const parameter = wordsOfRefusal(error).find((word) => candidates.includes(word));
          if (!parameter) throw error;
          refused = [...refused, parameter];
          const text = `${model.provider}/${model.id} refused the parameter "${parameter}", so the request is sent again without it.`;
          run?.log.append({ type: "notice", level: "info", text });
        }
      }
    },
  };
}

function wordsOfRefusal(error: unknown): string[] {
  const { code, details } = recordOf(error);
  const { status, parameter = "", message = "" } = (details ?? {}) as ModelFailureDetails;
  return code === "model.rejected" && (status === 400 || status === 422) ? `${parameter} ${message}`.split(/\W+/) : [];
}
