import type { ProviderData } from "./generated/provider.ts";
import type { Ordered } from "./generated/ordered.ts";
import type { Workspace } from "./kernel.ts";
import type { Family } from "./model-families.ts";
import type { ErrorRecord, JsonSchema } from "./problems.ts";
import type { Run } from "./runs.ts";
import type { Session } from "./sessions.ts";
import type { Point, Token } from "./tokens.ts";

export interface Image {
  mediaType: string;
  base64: string;
}

export interface ToolCall {
  /** The loop replaces one that is repeated, or that some provider would refuse. */
  id: string;
  name: string;
  /** JSON text, as the model sent it. */
  arguments: string;
}

/** The ids that most providers take. */
export const PORTABLE_CALL_ID = /^[\w-]{1,40}$/;

/** Reasoning data that only the model which made it may be sent again. */
export interface Replay {
  model: string;
  data: unknown;
  /** The server refused the reasoning of the earlier replies, so this one was made without it. */
  startsAfresh?: boolean;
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

/** The text on each side of some that is missing. */
export interface Gap {
  before: string;
  after: string;
}

/** Tools that the model has had since the result of one call. */
export interface ToolLoad {
  callId: string;
  names: string[];
}

export interface ModelRequest {
  system: string;
  messages: Message[];
  /** All that the model may call now, loaded tools included. */
  tools: ToolDefinition[];
  /**
   * Present while tools can be loaded. A provider that can describe them after the call's result should, because that
   * keeps the start of the request unchanged. It gets only loads whose result and tools are in the request.
   */
  toolLoads?: ToolLoad[];
  /** What `messages` ask to have filled. A provider with a fill-in-the-middle API may send this in their place. */
  gap?: Gap;
}

export interface Usage {
  /** The whole prompt, cached tokens included. */
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** USD. Absent when the price is unknown, which is not zero. */
  cost?: number;
  /** The price or the token counts were unknown, so `cost` is an estimate. */
  estimated?: boolean;
}

export interface ModelReply {
  text: string;
  reasoning?: string;
  calls: ToolCall[];
  /** A stream that ends with no reason is an error, not a reply. `length` replies carry no calls. */
  finish: "stop" | "length" | "refused";
  /** Why the reply was refused, in the provider's words. */
  refusal?: string;
  /** The model that answered, as `provider/id`. */
  model: string;
  /** The id that the server gave in its reply. Behind a gateway's alias, it is the model that is billed. */
  actualId?: string;
  usage?: Usage;
  replay?: Replay;
  /** The format in which the model wrote `calls` as text, if it did. */
  dialect?: string;
}

/** `restart` discards the deltas before it: the request is being sent again. */
export type ModelDelta = { type: "text-delta" | "reasoning-delta"; text: string } | { type: "restart" };

/** USD per million tokens. Cached tokens with no price of their own cost as much as `input`. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

export interface ModelInfo {
  provider: string;
  /** The provider's own id for the model. */
  id: string;
  label?: string;
  /** The model behind an id that the user chose freely, such as a deployment's name. It decides the price and the family. */
  actualId?: string;
  /** The last other id that the server gave in a reply. An alias can change its model, so it decides only a missing price. */
  answeredAs?: string;
  /** It may be learned during a run, so read it from `model.info` each time. */
  contextWindow?: number;
  /** The server's base URL, where one provider can have several servers. What is remembered is kept under it. */
  address?: string;
  /** It takes no tool definitions, so they go in the prompt. */
  toolsInPrompt?: boolean;
  /** The provider's own price, which overrides the registry's. */
  price?: Price;
  /** How this model is paid for, where that differs from what the provider's manifest says. */
  billing?: ProviderData["billing"];
}

/** What has been learned about a model, kept between runs. */
export interface Facts {
  /** As in `ModelInfo`. */
  actualId?: string;
  /** As in `ModelInfo`. */
  answeredAs?: string;
  /** 0 clears a value that has proved wrong. */
  contextWindow?: number;
  /** The registry's figure, for when nothing else reports the window. */
  listedWindow?: number;
  /** The server drops old messages instead of refusing a request that is too long. */
  dropsSilently?: boolean;
  price?: Price;
  /** When the server was last asked for the above, in epoch milliseconds. */
  inspectedAt?: number;
  /** `native`, `none`, or the text format in which it writes tool calls. */
  dialect?: string;
  /** The server takes no tool definitions, so they go in the prompt. */
  toolsInPrompt?: boolean;
  /** Request parameters that the server has refused. */
  refused?: string[];
  /** The effort and output limit that were set then. With others, the server may take what it refused. */
  refusedUnder?: string;
  /** The rows of the table of model families that the server's refusals have shown to apply, under those settings. */
  families?: string[];
  /** When a routed request last failed while the user's own model worked, in epoch milliseconds. */
  unavailableAt?: number;
}

export type ModelIdentity = Pick<ModelInfo, "provider" | "id" | "address">;

export interface ModelFacts {
  of(model: ModelIdentity): Facts;
  /** Merges `facts` into what is known. */
  remember(model: ModelIdentity, facts: Facts): Promise<void>;
}

export interface Negotiation {
  model: ModelIdentity;
  run?: Run;
  /** The names of the parameters that the last attempt could have done without. */
  optional: () => string[];
  /** One of them to try without when a refusal names none, because servers that lack it say so in many ways. */
  suspect?: () => string | undefined;
  send: (refused: string[], family: Family) => Promise<ModelReply>;
}

export interface OptionalParameters {
  /**
   * When a 400 error mentions an optional parameter, or shows the model's family, sends again as the server wants it.
   * What worked is remembered for the model.
   */
  negotiate(negotiation: Negotiation): Promise<ModelReply>;
}

export interface CallOptions {
  signal: AbortSignal;
  onDelta?: (delta: ModelDelta) => void;
  /** A provider calls it on output that gives no delta, such as a call's arguments, so that it is not taken for a stall. */
  onActivity?: () => void;
  /** A provider calls it on anything that the server sends, such as a ping. */
  onKeepAlive?: () => void;
  /** Absent for a request outside any run. */
  run?: Run;
  /** The request is the run's conversation as the RequestBuilder made it, so middleware may have it built again. */
  isStep?: boolean;
  /** The request tests the model, so middleware must not hide a failure by sending it again. */
  isTest?: boolean;
  /** The user did not ask for it, as with a completion while they type, so it must not open a dialog. */
  isAutomatic?: boolean;
}

/** What a connected provider sends its requests with. */
export interface ProviderSetup {
  uses: "key" | "sign-in" | "cloud" | "nothing";
  /** The key, or a value that changes with the sign-in. It is only compared, never shown. */
  secret?: string;
  /** The variables that the key may come from. The default is the manifest's `keyVariables`. */
  variables?: string[];
  /** Its server, if the user chose it. The default is the manifest's `addressSetting`. */
  address?: string;
  /** Its name for people. The default is the title of its login. */
  label?: string;
}

export interface Provider {
  /** Whether the user has set it up. Makes no request. */
  isConnected(): Promise<boolean>;
  /** While it is not connected: a sentence that says why a credential which the user has set is not used. */
  whyNotConnected?(): Promise<string | undefined>;
  /** Whether a name with its prefix may work although it is not connected, as with a cloud's own credentials. */
  isAvailable?(): Promise<boolean>;
  /** Makes no request. By default, its key is the first of the manifest's `keyVariables` that has a value. */
  setup?(): Promise<ProviderSetup>;
  /** A free request that fails as `complete` would. False if the server answered without testing the key. */
  check?(signal: AbortSignal): Promise<boolean>;
  listModels(signal: AbortSignal): Promise<ModelInfo[]>;
  /** One attempt, with no retry. It fails with the codes of model-failures.ts. */
  complete(modelId: string, request: ModelRequest, options: CallOptions): Promise<ModelReply>;
  /** What is known of a model with no request. */
  describe?(modelId: string): Partial<ModelInfo> | Promise<Partial<ModelInfo>>;
  /** Asks the server about a model. Called only once a conversation is long enough for the window to matter. */
  inspect?(modelId: string, signal: AbortSignal): Promise<Facts>;
  /** One vector for each text. */
  embed?(modelId: string, texts: string[], signal: AbortSignal): Promise<number[][]>;
  /** The model for a user who has not chosen one; by default, the medium tier. */
  defaultModel?(): Promise<string | undefined>;
  /** With `namedBy` in the manifest: the provider for one key of that setting. */
  named?(name: string): Provider;
  /** With `namedBy`: the provider for a prefix that it knows with no set-up. Asked only when nothing else serves a name. */
  implied?(prefix: string): Promise<Provider | undefined>;
}

export interface Model {
  /** `provider/id`. */
  readonly name: string;
  readonly info: ModelInfo;
  /** The host and port in its address, where the user sets that. */
  readonly server?: string;
  /** Opened for a run, it is the thread's earlier model, because the configured one is now another provider's. */
  readonly isKept?: boolean;
  /** Opened for a run: what to tell the user, if the thread changes provider or does not follow the settings. */
  readonly notice?: string;
  /** Asks the server about the model and remembers the answer. Absent where the provider cannot. */
  inspect?(signal: AbortSignal): Promise<Facts>;
  /**
   * Like `inspect`, but waits at most 3 seconds and never fails. Read `info` afterwards. Later calls for the same model
   * reuse the attempt, unless the model's first reply has arrived since then.
   */
  inspectOnce?(): Promise<void>;
  /** One vector for each text. Absent where the provider cannot. */
  embed?(texts: string[], signal: AbortSignal): Promise<number[][]>;
  complete(request: ModelRequest, options: CallOptions): Promise<ModelReply>;
}

export type Complete = (model: Model, request: ModelRequest, options: CallOptions) => Promise<ModelReply>;

/** Wraps every request; the lowest `order` is outermost. */
export type ModelMiddleware = (next: Complete) => Complete;

export const TIERS = ["light", "medium", "heavy"] as const;
export type Tier = (typeof TIERS)[number];

export const isTier = (name: string | undefined): name is Tier => TIERS.some((tier) => tier === name);

/** A prefix of model names, and the provider behind it. */
export interface ProviderSource {
  name: string;
  /** Empty for a name that the user gave. */
  data: Partial<ProviderData>;
  plugin?: string;
  load(): Promise<Provider>;
}

export interface RequestOutcome {
  /** In epoch milliseconds. */
  at: number;
  error?: ErrorRecord;
}

export interface Models {
  /** The named model or tier, else the configured one. With none, the error says how to connect one. */
  open(name?: string, run?: Run): Promise<Model>;
  /**
   * As `open`, between a session's runs: by default the model that it has chosen, and a tier is of its thread's provider.
   * With `asNextRun`, the agent's model counts too, and a changed default does not lead to another provider.
   */
  openInSession(session: Session | undefined, name?: string, options?: { asNextRun?: boolean }): Promise<Model>;
  /** The names of the providers that are set up. Makes no request. */
  connected(): Promise<string[]>;
  /** All providers, also those that are not set up. */
  sources(): Promise<ProviderSource[]>;
  /** A provider's last request in this workspace that worked, or that failed because of its account or server. */
  lastRequest(provider: string): RequestOutcome | undefined;
  /** The models of every connected provider. `onListed` gets each provider's as they arrive, so a slow one delays no other. */
  list(
    signal: AbortSignal,
    onFailure?: (provider: string, error: unknown) => void,
    onListed?: (provider: string, models: ModelInfo[]) => void,
  ): Promise<ModelInfo[]>;
  /** A provider's model id for each tier that it has, after the user's overrides. */
  tiers(provider: string, run?: Run): Promise<Partial<Record<Tier, string>>>;
  /** Makes a model or tier the user's default. Where VS Code's models cannot be used, the earlier default stays. */
  saveDefault(name: string, workspace: Workspace): Promise<void>;
  /** The tier that a model is in, or that it was in before a newer model became the default. */
  tierOf(model: ModelIdentity, run?: Run): Promise<Tier | undefined>;
}

/** The provider of the models that other VS Code extensions offer. */
export const EDITOR_PROVIDER = "vscode";
export const isEditorModel = (name = ""): boolean => name.trim().toLowerCase().startsWith(`${EDITOR_PROVIDER}/`);

export const MODELS: Token<Models> = "models";
export const MODEL_FACTS: Token<ModelFacts> = "model-facts";
export const OPTIONAL_PARAMETERS: Token<OptionalParameters> = "optional-parameters";
export const PROVIDERS: Point<ProviderData, Provider> = "providers";
export const MODEL_MIDDLEWARE: Point<Ordered, ModelMiddleware> = "modelMiddleware";
