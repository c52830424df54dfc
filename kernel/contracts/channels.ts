import type { Token, Undo } from "./tokens.ts";

/** One end of a connection. Messages are JSON, may contain buffers, and arrive in order. */
export interface Channel<Out, In> {
  send(message: Out): void;
  /** What arrived earlier is delivered first. */
  onMessage(listener: (message: In) => void): void;
  /** Settles when either end has closed it or has died. */
  readonly closed: Promise<void>;
  close(): void;
}

/** Connections between the user's own processes that share a home folder. A thread's holder listens under the thread's id. */
export interface Channels {
  /** The caller must hold a lock for the name. The undo leaves open connections alone. */
  listen<Out, In>(name: string, accept: (channel: Channel<Out, In>) => void): Promise<Undo>;
  /** Undefined if no process listens under that name. */
  connect<Out, In>(name: string): Promise<Channel<Out, In> | undefined>;
  /** The names in use. A process that was killed stays in the list until someone tries to connect. */
  names(): string[];
  /** Calls `listener` when `names` may have changed. */
  watch(listener: () => void): Undo;
}

/** In the home folder. It has the key of each channel, so agents may not read it. */
export const CHANNELS_FOLDER = "channels";

export const CHANNELS: Token<Channels> = "channels";
