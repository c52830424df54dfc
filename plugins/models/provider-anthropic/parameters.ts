import type Anthropic from "@anthropic-ai/sdk";
import type { Settings } from "#kernel/contracts/settings";

export const SAMPLING = ["temperature", "top_p", "top_k"];

const OUTPUT_TOKENS = 32_000;
/** What every model takes. */
const MODEST_OUTPUT_TOKENS = 4096;
const LEAST_BUDGET = 1024;
const BUDGETS = { minimal: LEAST_BUDGET, low: 2048, medium: 8192, high: 16_384, xhigh: 24_576, max: 28_672 };
/** Up to 4.5, a model thinks only when given a budget. */
const NEEDS_BUDGET = /claude-(3|[a-z]+-4($|-[015]\b|-\d{8}))/;

type Effort = keyof typeof BUDGETS | "none" | undefined;
type Thinking = Pick<Anthropic.MessageCreateParams, "thinking" | "output_config">;
type Parameters = Thinking & { max_tokens: number };

export function parametersFor(id: string, settings: Settings, refused: string[], mayThink: boolean): Parameters {
  const wanted = settings.get("maxOutputTokens") ?? OUTPUT_TOKENS;
  const lower = [OUTPUT_TOKENS, MODEST_OUTPUT_TOKENS].find((size) => size < wanted) ?? wanted;
  const limit = refused.includes("max_tokens") ? lower : wanted;
  const { thinking, output_config } = thinkingFor(id, effortOf(settings, refused), limit, mayThink);
  const optional = {
    thinking,
    output_config: refused.includes("effort") ? undefined : output_config,
    temperature: settings.get("temperature"),
    top_p: settings.get("topP"),
    top_k: settings.get("topK"),
  };
  const kept = Object.entries(optional).filter(([key, value]) => value !== undefined && !refused.includes(key));
  return { ...Object.fromEntries(kept), max_tokens: limit };
}

/** A model that cannot stop thinking is asked to think least. */
function effortOf(settings: Settings, refused: string[]): Effort {
  const effort = settings.get("reasoningEffort");
  return effort === "none" && refused.includes("thinking") ? "minimal" : effort;
}

function thinkingFor(id: string, effort: Effort, limit: number, mayThink: boolean): Thinking {
  if (effort === "none") return { thinking: { type: "disabled" } };
  if (!NEEDS_BUDGET.test(id))
    return {
      thinking: { type: "adaptive", display: "summarized" },
      output_config: effort && { effort: effort === "minimal" ? "low" : effort },
    };
  const budget = effort && mayThink ? Math.min(BUDGETS[effort], limit - LEAST_BUDGET) : 0;
  return budget >= LEAST_BUDGET ? { thinking: { type: "enabled", budget_tokens: budget } } : {};
}
