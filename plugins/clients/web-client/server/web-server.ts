import type { IncomingMessage, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { SleepyError } from "#kernel/api";
import type { Host } from "#kernel/contracts/kernel";
import type { RunList } from "#kernel/contracts/run-list";
import type { Undo } from "#kernel/contracts/tokens";
import { Api } from "../api/api.ts";
import type { StoredToken, Tokens } from "../tokens.ts";
import { readBody, SECURITY_HEADERS, sendError, sendJson } from "./http.ts";
import { MAX_CONNECTIONS, RateLimit, UnknownConnections } from "./limits.ts";
import type { Listening } from "./listen.ts";
import { checkHostAndOrigin } from "./origin.ts";
import { Assets, isAsset, sendPage } from "./page-files.ts";
import { Streams } from "./streams.ts";

interface Parts {
  host: Host;
  runs: RunList;
  tokens: Tokens;
  listening: Listening;
  /** The address of the user's proxy or tunnel. */
  outside: URL | undefined;
}

function noToken(): SleepyError {
  return new SleepyError({
    code: "web.no-token",
    problem: "This request has no valid token.",
    next: "Use the token in the address that the server printed when it started.",
  });
}

/** Decides which requests reach the API. */
export class WebServer {
  private readonly rate = new RateLimit();
  private readonly unknown = new UnknownConnections();
  private readonly streams: Streams;
  private readonly assets: Assets;
  private readonly api: Api;
  private stopWatching: Undo | undefined;

  constructor(private readonly parts: Parts) {
    const { host, runs, tokens, listening } = parts;
    this.streams = new Streams(tokens);
    this.assets = new Assets(host.productRoot);
    this.api = new Api(host, runs);
    listening.server.maxConnections = MAX_CONNECTIONS;
    listening.server
      .on("connection", (socket: Socket) => this.unknown.add(socket))
      .on("request", (request, response) => {
        response.setHeaders(SECURITY_HEADERS);
        this.answer(request, response).catch((error: unknown) => sendError(response, error));
      });
  }

  /** Call it once the tokens' file exists. */
  watchTokens(): void {
    this.stopWatching = this.parts.tokens.watch(() => this.streams.endRevoked());
  }

  async close(): Promise<void> {
    const { server } = this.parts.listening;
    this.stopWatching?.();
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    this.unknown.closeAll();
    await closed;
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { tokens, listening, outside } = this.parts;
    checkHostAndOrigin(request, listening, outside);
    const [path = "", search] = (request.url ?? "").split("?");
    const [query, isGet] = [new URLSearchParams(search), request.method === "GET"];
    if (isGet && isAsset(path)) return this.assets.send(path, request, response);

    const secret = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? "")?.[1] ?? query.get("token");
    const token = secret ? tokens.find(secret) : undefined;
    if (token) await this.welcome(token, request);
    // A paired browser asks for the page without its token, and must get it whatever others are sending.
    const isPage = isGet && path === "/";
    if (secret || !isPage) this.rate.count(token?.id);
    if (isPage) return sendPage(response, Boolean(token));
    if (!secret || !token) throw noToken();

    const body = isGet ? {} : await readBody(request);
    // It may have been revoked while the body arrived.
    if (!isGet && !tokens.find(secret)) throw noToken();
    const result = await this.api.answer(`${request.method} ${path}`, {
      query,
      body,
      startStream: () => this.streams.start(response, token.id),
    });
    if (!response.headersSent) sendJson(response, result ?? {});
  }

  private async welcome(token: StoredToken, request: IncomingMessage): Promise<void> {
    this.unknown.remove(request.socket);
    // A full disk must not keep the user from stopping a run.
    await this.parts.tokens.noteUse(token).catch(() => undefined);
  }
}
