import type { ModelIdentity } from "./models.ts";
import type { Token } from "./tokens.ts";

export type OpenAiApi = "chat-completions" | "responses";
export type Effort = "none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";

/** What a model and its host need in a request, beyond the standard form of their API. */
export interface Family {
  /** The API to use at a server that is compatible with OpenAI's. */
  api?: OpenAiApi;
  /** On chat completions, it takes tools only with the effort `none`. */
  noReasoningWithTools?: boolean;
  /** Every assistant message needs `reasoning_content`, even an empty one. */
  alwaysReasoningContent?: boolean;
  /** The form that the ids of tool calls must have. */
  callIds?: "nine-characters" | "name-and-number";
  /** A user message may follow only an assistant message. */
  strictTurns?: boolean;
  /** It caches only what is marked with `cache_control`. A tool result's mark goes on its message or on its text. */
  cacheMarks?: "message" | "text";
  /** A step with only calls has `null` for its text. LiteLLM replaces an empty text with a sentence of its own. */
  noEmptyText?: boolean;
  /** Its gateway also takes `cache_control` for the whole request, which marks the last block. */
  marksRequest?: boolean;
  /** It takes tools in the middle of a conversation, so that loading them does not invalidate the cache. */
  defersTools?: boolean;
  /** It thinks only when it is given a budget of tokens. */
  needsThinkingBudget?: boolean;
  /** The efforts that it takes. Any other is replaced with the nearest. */
  efforts?: Effort[];
  /** Reasoning that came in `<think>` tags goes back in them. Other models want it left out. */
  keepsThinkTags?: boolean;
  /** Chat completions fields for every request. One that is undefined is left out. */
  fields?: Record<string, unknown>;
  /** Chat completions fields that are sent with any effort but `none`. */
  reasoningOn?: Record<string, unknown>;
  /** Chat completions fields that are sent in place of the effort `none`. */
  reasoningOff?: Record<string, unknown>;
  /** Chat completions fields that are sent with tools. */
  withTools?: Record<string, unknown>;
  /** The field that takes the thread's id, so that the host sends each step to the server that has its cache. */
  sessionField?: string;
  /** The output limit to ask for, where the host's default is too low for writing a file. */
  outputTokens?: number;
  /** Tools that it is trained on. It gets each in place of the tool that its manifest `replaces`. */
  trainedTools?: string[];
  /** The server sends nothing while the model writes a tool call. */
  sendsCallsWhole?: boolean;
}

/** What a server's refusal showed about its model. */
export interface Lesson {
  /** For `Facts.families`. */
  name: string;
  /** What is done about it, for the user. */
  remedy: string;
}

export interface ModelFamilies {
  /** From the model's id, its host, and the names of the lessons that its server has taught. */
  of(model: ModelIdentity, learned?: string[]): Family;
  /** Recognises a family by the status and message of a refusal, after the lessons of this same request. */
  lessonOf(refusal: string, justLearned: string[]): Lesson | undefined;
}

export const MODEL_FAMILIES: Token<ModelFamilies> = "model-families";
