import type { Family } from "#kernel/contracts/model-families";

interface Row {
  /** It is stored in model-facts.json once it has been learned, so it must not change. */
  name: string;
  /** Tested against the model's id, which a host may give a prefix or a suffix. */
  id?: RegExp;
  /** Each is the exact name of a provider or endpoint, a domain, or a port. */
  host?: string[];
  /** A deployment can have any name, so a family is also known by what its server refuses. */
  learnedFrom?: {
    /** Tested against "STATUS MESSAGE". */
    refusal: RegExp;
    /** Only when the request that taught that row is sent again. */
    after?: string;
    remedy: string;
  };
  needs: Family;
}

const GPT_5_6_AND_LATER = /(^|[/.])gpt-(5\.([6-9]|\d\d)|[6-9]|[12]\d)(?![a-z\d])/i;
const CLAUDE = /claude|(^|\/)(opus|sonnet|haiku|fable)\b/i;
const CACHE_KEY = "prompt_cache_key";
const ROOM_FOR_A_FILE = 32_000;
const THINKING_OFF = { thinking: { type: "disabled" } };

const ALIBABA = ["alibaba", "dashscope", "aliyuncs.com"];
const AZURE = ["openai.azure.com", "cognitiveservices.azure.com", "services.ai.azure.com"];
const CEREBRAS = ["cerebras", "cerebras.ai"];
const FIREWORKS = ["fireworks", "fireworks.ai"];
const GROQ = ["groq", "groq.com"];
const MISTRAL = ["mistral", "mistral.ai"];
const MOONSHOT = ["moonshot", "moonshotai", "moonshot.ai", "moonshot.cn"];
const OPENROUTER = ["openrouter", "openrouter.ai"];
const ZAI = ["zai", "z-ai", "z.ai", "bigmodel.cn"];

/** Every row that fits applies, and a later row overrides an earlier one. */
export const ROWS: Row[] = [
  // OpenAI
  {
    name: "apply-patch",
    id: /(^|[^a-z])(gpt-?(4\.1|[5-9]|[12]\d)(?![a-z\d])|gpt-oss|codex(?![a-z]))/i,
    needs: { trainedTools: ["apply_patch"] },
  },
  { name: "gpt-additional-tools", id: GPT_5_6_AND_LATER, needs: { defersTools: true } },
  {
    name: "gpt-at-openai-or-azure",
    id: GPT_5_6_AND_LATER,
    host: ["api.openai.com", ...AZURE],
    needs: { api: "responses", noReasoningWithTools: true },
  },
  // Some gateways translate chat completions for these models and have no Responses API, so elsewhere this is learned.
  {
    name: "responses",
    learnedFrom: {
      refusal:
        /tools with reasoning_effort are not supported|(use|only supported in|only available (in|through)) (the )?\/?(v1\/)?responses|not supported in the v1\/chat\/completions|chatCompletion operation does not work/i,
      remedy: "through the Responses API",
    },
    needs: { api: "responses", noReasoningWithTools: true },
  },
  {
    name: "no-responses",
    learnedFrom: {
      refusal: /^(404|405|501) /,
      after: "responses",
      remedy: "through chat completions with reasoning turned off, because the server has no Responses API",
    },
    needs: { api: "chat-completions" },
  },

  // Anthropic
  { name: "claude", id: CLAUDE, needs: { cacheMarks: "message", noEmptyText: true } },
  { name: "claude-at-openrouter", id: CLAUDE, host: OPENROUTER, needs: { cacheMarks: "text" } },
  { name: "claude-by-openrouter-name", id: /^~?anthropic\//, needs: { marksRequest: true } },
  { name: "claude-tool-references", id: /claude-/i, needs: { defersTools: true } },
  {
    name: "claude-without-tool-references",
    id: /claude-(3|haiku-4|[a-z]+-4($|[-.][01]\b|[-@]\d{8}))/i,
    needs: { defersTools: false },
  },
  {
    name: "claude-up-to-4.5",
    id: /claude-(3|[a-z]+-4($|[-.][015]\b|[-@]\d{8}))/i,
    needs: { needsThinkingBudget: true },
  },

  // Open models, wherever they are hosted
  {
    name: "reasoning-content",
    id: /deepseek(?!-(r1-distill|coder))|kimi-(k2[.p]?[5-9]|k2-thinking|k[3-9]|for-coding)|mimo-v/i,
    learnedFrom: {
      refusal: /reasoning_content.{0,80}(passed back|is missing|is required)|missing `?reasoning_content/i,
      remedy: "with reasoning_content in every assistant message",
    },
    needs: { alwaysReasoningContent: true },
  },
  { name: "kimi", id: /kimi/i, needs: { callIds: "name-and-number" } },
  {
    name: "mistral",
    id: /(mi[sx]|mini|magi|dev|code)s?tral|pixtral/i,
    learnedFrom: {
      refusal: /tool call ids? .{0,80}(length of|length) 9/i,
      remedy: "with the call ids that Mistral's models need",
    },
    needs: { callIds: "nine-characters", strictTurns: true },
  },
  {
    name: "strict-turns",
    learnedFrom: {
      refusal: /role '?user'? after role '?tool|roles must alternate|does not support successive user/i,
      remedy: "with the user and the assistant taking turns",
    },
    needs: { strictTurns: true },
  },
  { name: "minimax", id: /minimax/i, needs: { keepsThinkTags: true } },
  { name: "gpt-oss", id: /gpt-oss/i, needs: { efforts: ["low", "medium", "high"] } },

  // Hosts
  {
    name: "at-deepseek",
    host: ["deepseek", "deepseek.com"],
    needs: { alwaysReasoningContent: true, efforts: ["low", "high", "max"], reasoningOff: THINKING_OFF },
  },
  { name: "at-moonshot", host: MOONSHOT, needs: { efforts: ["low", "high", "max"], reasoningOff: THINKING_OFF } },
  {
    name: "at-mistral",
    host: MISTRAL,
    needs: {
      callIds: "nine-characters",
      strictTurns: true,
      alwaysReasoningContent: false,
      sessionField: CACHE_KEY,
      // Mistral does not document this field, and sends the usage without it.
      fields: { stream_options: undefined },
    },
  },
  {
    name: "on-or-off-at-mistral",
    id: /^(mistral-(small|medium)|magistral)/i,
    host: MISTRAL,
    needs: { efforts: ["none", "high"] },
  },
  { name: "glm-at-mistral", id: /glm/i, host: MISTRAL, needs: { outputTokens: ROOM_FOR_A_FILE } },
  {
    name: "at-zai",
    host: ZAI,
    needs: {
      efforts: ["low", "high", "max"],
      reasoningOff: THINKING_OFF,
      // Without clear_thinking, each new prompt removes the earlier reasoning, which invalidates the cache.
      withTools: { tool_stream: true, thinking: { type: "enabled", clear_thinking: false } },
    },
  },
  { name: "at-groq-or-cerebras", host: [...GROQ, ...CEREBRAS], needs: { alwaysReasoningContent: false } },
  { name: "at-cerebras", host: CEREBRAS, needs: { sessionField: CACHE_KEY } },
  // Groq, Together and Fireworks stop a reply after about 2,000 tokens if the request has no limit.
  { name: "at-groq", host: GROQ, needs: { outputTokens: 16_384 } },
  {
    // Groq counts the limit against a minute's allowance, which on the free plan is smaller than that limit.
    name: "small-allowance",
    learnedFrom: {
      refusal: /^413 request too large .{0,200}tokens per minute/i,
      remedy: "without an output limit, because the account allows few tokens in a minute",
    },
    needs: { outputTokens: undefined },
  },
  {
    name: "at-together",
    host: ["together", "together.ai", "together.xyz"],
    needs: {
      outputTokens: ROOM_FOR_A_FILE,
      // This lowers the limit to what the context window has left.
      fields: { context_length_exceeded_behavior: "truncate" },
      efforts: ["low", "medium", "high"],
      reasoningOn: { reasoning: { enabled: true } },
      reasoningOff: { reasoning: { enabled: false } },
    },
  },
  { name: "at-fireworks", host: FIREWORKS, needs: { outputTokens: ROOM_FOR_A_FILE, sessionField: CACHE_KEY } },
  {
    name: "at-alibaba",
    host: ALIBABA,
    needs: { reasoningOn: { enable_thinking: true }, reasoningOff: { enable_thinking: false } },
  },
  { name: "qwen-3.8-at-alibaba", id: /^qwen3\.8/i, host: ALIBABA, needs: { efforts: ["low", "medium", "xhigh"] } },
  { name: "at-minimax", host: ["minimax", "minimax.io", "minimaxi.com"], needs: { reasoningOff: THINKING_OFF } },
  {
    name: "always-thinks",
    id: /glm-5[.p][3-9]|kimi-k[3-9]/i,
    host: [...MOONSHOT, ...FIREWORKS, ...ZAI],
    needs: { efforts: ["low", "high", "max"], reasoningOff: undefined },
  },
  { name: "grok-always-thinks", id: /^grok-4\.[5-9]/i, needs: { efforts: ["low", "medium", "high", "xhigh"] } },
  // xAI has deprecated chat completions, which cannot send Grok's reasoning back.
  { name: "at-xai", host: ["api.x.ai"], needs: { api: "responses" } },
  { name: "at-openrouter", host: OPENROUTER, needs: { sessionField: "session_id" } },
  { name: "at-ollama", host: ["ollama", ":11434"], needs: { sendsCallsWhole: true } },
  { name: "in-vscode", host: ["vscode"], needs: { sendsCallsWhole: true } },
];
