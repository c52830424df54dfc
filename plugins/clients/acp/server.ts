import { realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import {
  agent,
  type AgentConnection,
  type AuthenticateRequest,
  type ClientCapabilities,
  type InitializeRequest,
  type InitializeResponse,
  type JsonRpcId,
  type ListSessionsRequest,
  type ListSessionsResponse,
  type NewSessionResponse,
  PROTOCOL_VERSION,
  type ResumeSessionRequest,
  type Stream,
} from "@agentclientprotocol/sdk";
import { ifPresent, SleepyError } from "#kernel/api";
import { CODE_INDEX } from "#kernel/contracts/code-index";
import { EDITOR_BUFFERS } from "#kernel/contracts/files";
import { LIVE_RELOAD } from "#kernel/contracts/front-ends";
import type { Host, Workspace } from "#kernel/contracts/kernel";
import { SESSIONS } from "#kernel/contracts/sessions";
import type { SettingOverrides } from "#kernel/contracts/settings";
import { THREADS } from "#kernel/contracts/threads";
import { authenticate, authMethods } from "./authentication.ts";
import { ClientBuffers } from "./buffers.ts";
import { Conversation } from "./conversation.ts";
import { explained } from "./errors.ts";
import { Peer } from "./peer.ts";

const PAGE_SIZE = 100;

/** The protocol's methods, over one connection. */
export class Server {
  private readonly workspaces = new Map<string, Promise<Workspace>>();
  private readonly conversations = new Map<string, Conversation>();
  private can: ClientCapabilities = {};
  private connection!: AgentConnection;

  constructor(
    private readonly host: Host,
    private readonly defaults: { folder: string; flags: SettingOverrides },
  ) {}

  async serve(stream: Stream, signal: AbortSignal): Promise<void> {
    const { host } = this;
    this.connection = agent({ name: "sleepycode" })
      .onRequest("initialize", ({ params }) => this.initialize(params))
      .onRequest("authenticate", ({ requestId, ...context }) =>
        explained(host, ({ methodId }: AuthenticateRequest, signal) => this.signIn(methodId, requestId, signal))(
          context,
        ),
      )
      .onRequest(
        "session/new",
        explained(host, ({ cwd, mcpServers }) => this.open({ cwd, mcpServers })),
      )
      .onRequest(
        "session/load",
        explained(host, (params) => this.open(params, "replay")),
      )
      .onRequest(
        "session/resume",
        explained(host, (params) => this.open(params)),
      )
      .onRequest(
        "session/list",
        explained(host, (params) => this.list(params)),
      )
      .onRequest(
        "session/close",
        explained(host, ({ sessionId }) => this.close(sessionId)),
      )
      .onRequest(
        "session/delete",
        explained(host, ({ sessionId }) => this.delete(sessionId)),
      )
      .onRequest(
        "session/prompt",
        explained(host, ({ sessionId, prompt }, gone) => this.find(sessionId).prompt(prompt, gone)),
      )
      .onRequest(
        "session/set_mode",
        explained(host, async ({ sessionId, modeId }) => {
          await this.find(sessionId).options.set("agent", modeId);
          return {};
        }),
      )
      .onRequest(
        "session/set_config_option",
        explained(host, async ({ sessionId, configId, value }) => ({
          configOptions: await this.find(sessionId).options.set(configId, String(value)),
        })),
      )
      .onNotification("session/cancel", ({ params }) => this.conversations.get(params.sessionId)?.cancel())
      .connect(stream);
    signal.addEventListener("abort", () => this.connection.close());
    await this.connection.closed;
    // Runs are left to the host, which pauses a run that is waiting for approval when it closes.
    for (const conversation of this.conversations.values()) conversation.leave();
  }

  private async initialize({ clientCapabilities = {} }: InitializeRequest): Promise<InitializeResponse> {
    this.can = clientCapabilities;
    return {
      protocolVersion: PROTOCOL_VERSION,
      agentInfo: { name: "sleepycode", title: "SleepyCode", version: this.host.version },
      agentCapabilities: {
        loadSession: true,
        promptCapabilities: { image: true, embeddedContext: true },
        mcpCapabilities: { http: true, sse: true },
        sessionCapabilities: { list: {}, resume: {}, close: {}, delete: {} },
      },
      authMethods: await authMethods(this.host, this.can),
    };
  }

  /** The folder that the server was started in may not be a project, so it is neither kept open nor indexed. */
  private async signIn(methodId: string, requestId: JsonRpcId, signal: AbortSignal): Promise<object> {
    const workspace = await this.host.openWorkspace(this.defaults.folder, { flags: this.defaults.flags });
    try {
      await authenticate(workspace, { methodId, client: this.connection.client, can: this.can, requestId, signal });
    } finally {
      await workspace.dispose();
    }
    for (const each of await Promise.all(this.workspaces.values())) await each.reload();
    return {};
  }

  private async open(
    { cwd, sessionId, mcpServers = [] }: Omit<ResumeSessionRequest, "sessionId"> & { sessionId?: string },
    history?: "replay",
  ): Promise<NewSessionResponse> {
    const workspace = await this.workspaceAt(cwd);
    let conversation = sessionId === undefined ? undefined : this.conversations.get(sessionId);
    if (conversation?.workspace !== workspace) {
      const sessions = await workspace.get(SESSIONS);
      const session =
        sessionId === undefined ? sessions.create({ attended: true }) : sessions.open(sessionId, { attended: true });
      conversation?.leave();
      conversation = new Conversation(
        new Peer(this.connection.client, this.can, session.thread.id, workspace),
        workspace,
        session,
      );
      this.conversations.set(session.thread.id, conversation);
    }
    return { sessionId: conversation.peer.sessionId, ...(await conversation.begin(mcpServers, history)) };
  }

  private async list({ cwd, cursor }: ListSessionsRequest): Promise<ListSessionsResponse> {
    if (cursor && !/^\d+$/.test(cursor))
      throw new SleepyError({
        code: "usage.cursor",
        problem: "The cursor is not valid for this list.",
        next: "Request the list again without a cursor.",
      });
    const folder = cwd ?? this.defaults.folder;
    const [start, end] = [Number(cursor ?? 0), Number(cursor ?? 0) + PAGE_SIZE];
    const threads = (await (await this.workspaceAt(folder)).get(THREADS)).list(end + 1);
    return {
      sessions: threads.slice(start, end).map(({ id, name, updatedAt }) => ({
        sessionId: id,
        cwd: folder,
        title: name,
        updatedAt: new Date(updatedAt).toISOString(),
      })),
      nextCursor: threads.length > end ? String(end) : undefined,
    };
  }

  private async close(sessionId: string): Promise<object> {
    await this.find(sessionId).close();
    this.conversations.delete(sessionId);
    return {};
  }

  /** The request has no folder, so every folder that the client has used is searched. */
  private async delete(sessionId: string): Promise<object> {
    if (this.conversations.has(sessionId)) await this.close(sessionId);
    await this.workspaceAt(this.defaults.folder);
    for (const workspace of await Promise.all(this.workspaces.values())) {
      const threads = await workspace.get(THREADS);
      if (threads.logs().some(({ id }) => id === sessionId)) await threads.delete(sessionId);
    }
    return {};
  }

  private find(sessionId: string): Conversation {
    const conversation = this.conversations.get(sessionId);
    if (conversation) return conversation;
    throw new SleepyError({
      code: "usage.unknown-thread",
      problem: `The session "${sessionId}" is not open.`,
      next: "Load the session, or start a new one.",
    });
  }

  private workspaceAt(cwd: string): Promise<Workspace> {
    const root = isAbsolute(cwd) ? ifPresent(() => realpathSync.native(cwd)) : undefined;
    if (!root)
      throw new SleepyError({
        code: "usage.no-folder",
        problem: `${cwd} is not the absolute path of a folder.`,
        next: "Check the cwd parameter.",
      });
    const opening = this.workspaces.get(root) ?? this.openWorkspace(root, cwd);
    this.workspaces.set(root, opening);
    opening.catch(() => this.workspaces.delete(root));
    return opening;
  }

  private async openWorkspace(root: string, cwd: string): Promise<Workspace> {
    const buffers = new ClientBuffers(root, cwd, () => {
      const here = [...this.conversations.values()].filter(({ workspace }) => workspace.root === root);
      return (here.find(({ running }) => running) ?? here[0])?.peer;
    });
    const workspace = await this.host.openWorkspace(root, {
      flags: this.defaults.flags,
      services: this.can.fs?.readTextFile ? { [EDITOR_BUFFERS]: buffers } : {},
    });
    await workspace.find(LIVE_RELOAD);
    await (await workspace.find(CODE_INDEX))?.keepFresh();
    return workspace;
  }
}
