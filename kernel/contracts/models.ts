import type { ProviderData } from "./generated/provider.ts";
import type { Ordered } from "./generated/ordered.ts";
import type { JsonSchema } from "./problems.ts";
import type { Run } from "./runs.ts";
import type { Point, Token } from "./tokens.ts";

export interface Image {
  mediaType: string;
  base64: string;
}

export interface ToolCall {
  id: string;
  name: string;
  /** JSON text, as the model sent it. */
  arguments: string;
}

/** Reasoning data that only the model which made it may be sent again. */
export interface Replay {
  model: string;
  data: unknown;
}

export type Message =
  | { role: "user"; text: string; images?: Image[] }
  | { role: "assistant"; text: string; calls: ToolCall[]; reasoning?: string; replay?: Replay }
  | { role: "tool"; callId: string; name: string; text: string; images?: Image[]; failed?: boolean };

export interface ToolDefinition {
  name: string;
  description: string;
  input: JsonSchema;
}

export interface ModelRequest {
  system: string;
  messages: Message[];
  tools: ToolDefinition[];
}

export interface Usage {
  /** The whole prompt, cached tokens included. */
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** USD. Absent when the price is unknown, which is not zero. */
  cost?: number;
}

export interface ModelReply {
  text: string;
  reasoning?: string;
  calls: ToolCall[];
  /** A stream that ends with no reason is an error, not a reply. `length` replies carry no calls. */
  finish: "stop" | "length" | "refused";
  /** The model that answered, as `provider/id`. */
  model: string;
  usage?: Usage;
  replay?: Replay;
}

/** `restart` voids the deltas before it: the request is being sent again. */
export type ModelDelta = { type: "text-delta" | "reasoning-delta"; text: string } | { type: "restart" };

export interface ModelInfo {
  provider: string;
  /** The provider's own id for the model. */
  id: string;
  label?: string;
  contextWindow?: number;
}

export interface CallOptions {
  signal: AbortSignal;
  onDelta?: (delta: ModelDelta) => void;
  /** Absent for a request outside any run. */
  run?: Run;
}

export interface Provider {
  /** Whether the user has set it up. Makes no request. */
  isConnected(): Promise<boolean>;
  listModels(signal: AbortSignal): Promise<ModelInfo[]>;
  complete(modelId: string, request: ModelRequest, options: CallOptions): Promise<ModelReply>;
}

export interface Model {
  /** `provider/id`. */
  readonly name: string;
  readonly info: ModelInfo;
  complete(request: ModelRequest, options: CallOptions): Promise<ModelReply>;
}

export type Complete = (model: Model, request: ModelRequest, options: CallOptions) => Promise<ModelReply>;

/** Wraps every request; the lowest `order` is outermost. */
export type ModelMiddleware = (next: Complete) => Complete;

export interface Models {
  /** The named model, else the configured one. With none, the error says how to connect one. */
  open(name?: string, run?: Run): Promise<Model>;
  /** The models of every connected provider. */
  list(signal: AbortSignal): Promise<ModelInfo[]>;
}

export const MODELS: Token<Models> = "models";
export const PROVIDERS: Point<ProviderData, Provider> = "providers";
export const MODEL_MIDDLEWARE: Point<Ordered, ModelMiddleware> = "modelMiddleware";
