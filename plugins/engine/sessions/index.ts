import { inject, injectable, type PluginContext } from "#kernel/api";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import { type Session, type SessionOptions, SESSIONS, type Sessions } from "#kernel/contracts/sessions";
import { type Thread, THREADS, type Threads } from "#kernel/contracts/threads";
import { UnsavedChoices } from "./choices.ts";
import { ThreadSession } from "./session.ts";

/** The threads that this process began, in any of its workspaces. */
const begun = new Set<string>();

@injectable()
class SessionList implements Sessions {
  private readonly running = new Map<string, ThreadSession>();
  private readonly following = new Set<ThreadSession>();
  private readonly unsaved = new UnsavedChoices();

  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
    @inject(THREADS) private readonly threads: Threads,
  ) {}

  create(options: SessionOptions = {}): Session {
    const thread = this.threads.create({ parent: options.parent?.thread.id });
    begun.add(thread.id);
    return this.sessionOf(thread, options);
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
    for (const { follower } of this.following) follower.stop();
    // A parent saves its subagent's approval request before the subagent is stopped.
    const sessions = [...this.running.values()];
    await Promise.all(sessions.filter(({ thread }) => !thread.header.parent).map((session) => session.close()));
    await Promise.all(sessions.map((session) => session.close()));
    await this.unsaved.saving;
  }

  private sessionOf(thread: Thread, options: SessionOptions): Session {
    const { host, workspace, unsaved } = this;
    const session = new ThreadSession(thread, { host, workspace, unsaved, isOwn: (id) => begun.has(id) }, options);
    session.onState(() => {
      if (session.follower.isFollowing) this.following.add(session);
      else this.following.delete(session);
      if (session.runsHere && !this.running.has(thread.id)) this.running.set(thread.id, session);
      if (!session.runsHere && this.running.get(thread.id) === session) this.running.delete(thread.id);
    });
    return session;
  }
}

export function activate(context: PluginContext): void {
  const sessions = context.create(SessionList);
  context.provide(SESSIONS, sessions);
  context.onDispose(() => sessions.closeAll());
}
