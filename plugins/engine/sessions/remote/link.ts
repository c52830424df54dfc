// The follower's side of one connection to the process that holds the thread.
import type { Channel } from "#kernel/contracts/channels";
import type { LiveEvent } from "#kernel/contracts/events";
import type { SettingOverrides } from "#kernel/contracts/settings";
import type { Thread } from "#kernel/contracts/threads";
import type { FromFollower, FromHolder, Waiting } from "./wire.ts";

type Reply = Extract<FromHolder, { type: "reply" }>;
type IntentMessage = Extract<FromFollower, { type: "intent" }>;

const [EXPIRES_MS, GRACE_MS] = [8000, 1000];

export interface LinkOwner {
  thread: Thread;
  streamed(): LiveEvent[];
  emit(event: LiveEvent): void;
  onChange(): void;
}

export class Link {
  waiting: Waiting = {};
  settings: SettingOverrides = {};
  hasJoined = false;
  private readonly replies = new Map<string, (reply: Reply | { type: "received" }) => void>();

  constructor(
    readonly channel: Channel<FromFollower, FromHolder>,
    private readonly owner: LinkOwner,
  ) {}

  start(): void {
    this.channel.onMessage((message) => {
      try {
        this.receive(message);
      } catch {
        // The log cannot be read. The next intent meets the same error, and reports it.
        this.channel.close();
      }
    });
  }

  /** Undefined if the connection ends first. A holder that is `silent`, as a suspended one is, will ignore the intent. */
  ask(request: Pick<IntentMessage, "id" | "intent" | "flags">): Promise<Reply | "silent" | undefined> {
    this.channel.send({ type: "intent", ...request, expiresAt: Date.now() + EXPIRES_MS });
    let timer: NodeJS.Timeout;
    return new Promise<Reply | "silent" | undefined>((resolve) => {
      // If this process was the suspended one, it reads what has arrived before it gives up.
      timer = setTimeout(() => (timer = setTimeout(resolve, GRACE_MS, "silent")), EXPIRES_MS);
      this.replies.set(request.id, (reply) => (reply.type === "received" ? clearTimeout(timer) : resolve(reply)));
      void this.channel.closed.then(() => resolve(undefined));
    }).finally(() => (clearTimeout(timer), this.replies.delete(request.id)));
  }

  private receive(message: FromHolder): void {
    const { owner } = this;
    // Readers of an approval's event expect the state to have the approval too.
    if (message.type === "waiting") this.waiting = { approval: message.approval, question: message.question };
    if (message.logLength !== undefined) owner.thread.refresh(message.logLength);
    if (message.type === "logged") return;
    if (message.type === "live") return owner.emit(message.event);
    if (message.type === "reply" || message.type === "received") return this.replies.get(message.id)?.(message);
    if (message.type === "settings") this.settings = message.values;
    if (message.type === "joined") this.join(message.streamed);
    if (this.hasJoined) owner.onChange();
  }

  /** After a lost connection, the reply starts again, and a command's output goes on from where it is now. */
  private join(streamed: LiveEvent[]): void {
    const { owner } = this;
    const shown = owner.streamed();
    const isShown = (event: LiveEvent): boolean =>
      event.type === "tool-output" && shown.some((each) => each.type === event.type && each.callId === event.callId);
    this.hasJoined = true;
    if (shown.some(({ type }) => type.endsWith("-delta"))) owner.emit({ type: "restart" });
    for (const event of streamed) if (!isShown(event)) owner.emit(event);
  }
}
