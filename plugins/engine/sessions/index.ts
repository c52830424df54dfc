import { inject, injectable, type PluginContext } from "#kernel/api";
import { WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import { type Session, type SessionOptions, SESSIONS, type Sessions } from "#kernel/contracts/sessions";
import { type Thread, THREADS, type Threads } from "#kernel/contracts/threads";
import { UnsavedChoices } from "./choices.ts";
import { ThreadSession } from "./session.ts";

@injectable()
class SessionList implements Sessions {
  private readonly running = new Map<string, ThreadSession>();
  private readonly unsaved = new UnsavedChoices();

  constructor(
    @inject(WORKSPACE) private readonly workspace: Workspace,
    @inject(THREADS) private readonly threads: Threads,
  ) {}

  create(options: SessionOptions = {}): Session {
    return this.sessionOf(this.threads.create({ parent: options.parent?.thread.id }), options);
  }

  open(threadId: string, options: SessionOptions = {}): Session {
    // The session that handed a run over is running too, and the owner needs one of its own.
    return (!options.owner && this.running.get(threadId)) || this.sessionOf(this.threads.open(threadId), options);
  }

  latest(options: SessionOptions = {}): Session | undefined {
    const thread = this.threads.latest();
    return thread && (this.running.get(thread.id) ?? this.sessionOf(thread, options));
  }

  async closeAll(): Promise<void> {
    // A parent saves its subagent's approval request before the subagent is stopped.
    const sessions = [...this.running.values()];
    await Promise.all(sessions.filter(({ thread }) => !thread.header.parent).map((session) => session.close()));
    await Promise.all(sessions.map((session) => session.close()));
    await this.unsaved.saving;
  }

  private sessionOf(thread: Thread, options: SessionOptions): Session {
    const session = new ThreadSession(thread, this.workspace, this.unsaved, options);
    session.onState(() => {
      if (session.running && !this.running.has(thread.id)) this.running.set(thread.id, session);
      if (!session.running && this.running.get(thread.id) === session) this.running.delete(thread.id);
    });
    return session;
  }
}

export function activate(context: PluginContext): void {
  const sessions = context.create(SessionList);
  context.provide(SESSIONS, sessions);
  context.onDispose(() => sessions.closeAll());
}
