import type { ThreadEvent } from "./events.ts";
import type { Ordered } from "./generated/ordered.ts";
import type { Message, ModelRequest } from "./models.ts";
import type { Run } from "./runs.ts";
import type { Point, Token } from "./tokens.ts";

/** A part of the system prompt, asked for once a run. Leave out what changes often: it would invalidate provider caches. */
export type PromptSection = (run: Run) => string | undefined | Promise<string | undefined>;

/** Chooses the events that the model sees, as compaction does. It must be a pure function of them. */
export type HistoryView = (events: readonly ThreadEvent[]) => readonly ThreadEvent[];

export interface RequestBuilder {
  /** The next request, as a function of the log. */
  build(run: Run): Promise<ModelRequest>;
  /** The parts of its system prompt. */
  sections(run: Run): Promise<{ name: string; text: string }[]>;
  /** The messages for these events. */
  messages(events: readonly ThreadEvent[], run: Run): Message[];
}

export const REQUESTS: Token<RequestBuilder> = "requests";
export const PROMPT_SECTIONS: Point<Ordered, PromptSection> = "promptSections";
export const HISTORY_VIEWS: Point<Ordered, HistoryView> = "historyViews";
