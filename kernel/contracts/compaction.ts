import type { Usage } from "./models.ts";

/** How much of the conversation the model sees. Each record is complete: the last one not undone is in force. */
export interface Compaction {
  cause: "threshold" | "overflow" | "user" | "correction";
  /** Tool output up to this event is left out. */
  prunedThrough: number;
  /** `summary` stands for the events up to this one; 0 when there is none. */
  summarisedThrough: number;
  summary: string;
  /** The characters allowed to the user's earlier requests, which are quoted beside the summary. */
  requestChars: number;
  /** Output and attachments from before this record are cut to this many characters. */
  clipChars?: number;
  /** What writing the summary took. */
  usage?: Usage;
}

declare module "./events.ts" {
  interface EventData {
    compaction: Compaction;
    "compaction-undone": { of: number };
  }
}
