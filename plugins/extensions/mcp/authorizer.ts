import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { auth, extractWWWAuthenticateParams, type OAuthClientProvider } from "@modelcontextprotocol/sdk/client/auth.js";
import type { OAuthClientInformationMixed, OAuthTokens } from "@modelcontextprotocol/sdk/shared/auth.js";
import type { FetchLike } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { CommandInput } from "#kernel/contracts/commands";
import { HTTP } from "#kernel/contracts/http";
import { LOCKS } from "#kernel/contracts/locks";
import type { McpServer } from "#kernel/contracts/mcp";
import { SECRETS, type Secrets } from "#kernel/contracts/secrets";
import { identityOf } from "./definitions.ts";
import { needsLogin } from "./needs-login.ts";
import { saveSecret } from "./plugin-secrets.ts";
import type { ServerContext } from "./server-context.ts";

const LOCK_WAIT_MS = 60_000;
const AUTH_REQUEST_MS = 30_000;

interface Grant {
  version: 1;
  client?: OAuthClientInformationMixed;
  tokens?: OAuthTokens;
  /** What the server asked for when it last refused us. */
  challenge?: { scope?: string; metadataUrl?: string };
}

/** OAuth for one server. The SDK's transports could do this, but would refresh with no lock between processes. */
export class Authorizer {
  private readonly key: string;

  private constructor(
    private readonly context: ServerContext,
    private readonly server: McpServer,
    private readonly secrets: Secrets,
  ) {
    // The address with its variables filled, so that a token never follows one to another host.
    this.key = `${identityOf({ ...context.definition, server, path: "" })}-oauth`;
  }

  static async of(context: ServerContext, server: McpServer): Promise<Authorizer> {
    return new Authorizer(context, server, await context.workspace.get(SECRETS));
  }

  /** Adds the token to each request, and renews it once when it is refused. */
  wrap(fetch: FetchLike): FetchLike {
    let held: Promise<string | undefined> = this.read().then(({ tokens }) => tokens?.access_token);
    return async (url, init) => {
      const send = (token: string | undefined): Promise<Response> => {
        const headers = new Headers(init?.headers);
        if (token) headers.set("authorization", `Bearer ${token}`);
        return fetch(url, { ...init, headers });
      };
      const used = await held;
      const response = await send(used);
      const { scope, error, resourceMetadataUrl } = extractWWWAuthenticateParams(response);
      const lacksScope = response.status === 403 && error === "insufficient_scope";
      if (response.status !== 401 && !lacksScope) return response;
      await response.body?.cancel();
      const renewed = await this.renew(used, { scope, metadataUrl: resourceMetadataUrl?.href }, lacksScope);
      held = Promise.resolve(renewed);
      const second = await send(renewed);
      if (second.status === 401) throw needsLogin(this.server.name, "rejected the token");
      return second;
    };
  }

  async isAskedFor(): Promise<boolean> {
    return Boolean((await this.read()).challenge);
  }

  async signIn({ dialogs, signal }: CommandInput): Promise<void> {
    // No earlier registration is kept: it was for one redirect address, and the port is new.
    const grant: Grant = { version: 1, challenge: (await this.read()).challenge };
    const state = randomUUID();
    const show = (url: URL): Promise<void> => {
      if (!/^https?:$/.test(url.protocol)) throw new Error(`The sign-in page is not a web address: ${url.protocol}`);
      if (dialogs.interactive) dialogs.progress("Waiting for you to sign in with your browser");
      return dialogs.openUrl(url.href);
    };
    let provider = this.provider(grant, undefined, show);
    const code = await (
      await this.context.workspace.get(HTTP)
    ).listenForCode({
      service: `MCP server "${this.server.name}"`,
      port: this.server.oauth?.callbackPort,
      state,
      signal,
      start: async (redirect) => {
        provider = { ...this.provider(grant, redirect, show), state: () => state };
        await this.authorize(provider, grant);
      },
    });
    await this.authorize(provider, grant, code);
    await this.write({ ...grant, challenge: undefined });
  }

  forget(): Promise<void> {
    return this.secrets.delete(this.key);
  }

  private async renew(used: string | undefined, challenge: Grant["challenge"], lacksScope: boolean): Promise<string> {
    const { host, workspace } = this.context;
    const lock = await (await workspace.get(LOCKS)).acquire(join(host.home, "locks", this.key), LOCK_WAIT_MS);
    if ("holder" in lock) throw new Error(`Process ${lock.holder.pid} is renewing this server's token. Try again.`);
    try {
      const grant = await this.read();
      // A refresh token works once, and another process may just have used it.
      if (grant.tokens && grant.tokens.access_token !== used) return grant.tokens.access_token;
      grant.challenge = challenge;
      const needsNoUser = this.server.oauth?.grant === "client_credentials";
      if (needsNoUser || (grant.tokens?.refresh_token && !lacksScope)) {
        const provider = this.provider(grant, needsNoUser ? undefined : "http://127.0.0.1/callback", () => undefined);
        if (needsNoUser)
          provider.prepareTokenRequest = (scope) =>
            new URLSearchParams({ grant_type: "client_credentials", ...(scope && { scope }) });
        if ((await this.authorize(provider, grant)) === "AUTHORIZED" && grant.tokens) {
          await this.write({ ...grant, challenge: undefined });
          return grant.tokens.access_token;
        }
      }
      await this.write(grant);
      throw needsLogin(this.server.name, lacksScope ? "needs more permissions" : "needs you to sign in");
    } finally {
      lock.release();
    }
  }

  private async authorize(
    provider: OAuthClientProvider,
    { challenge }: Grant,
    authorizationCode?: string,
  ): Promise<string> {
    const { fetch } = await this.context.workspace.get(HTTP);
    return auth(provider, {
      serverUrl: this.server.url ?? "",
      authorizationCode,
      scope: this.server.oauth?.scopes ?? challenge?.scope,
      resourceMetadataUrl: challenge?.metadataUrl ? new URL(challenge.metadataUrl) : undefined,
      fetchFn: (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(AUTH_REQUEST_MS) }),
    });
  }

  private provider(
    grant: Grant,
    redirectUrl: string | undefined,
    visit: (url: URL) => void | Promise<void>,
  ): OAuthClientProvider {
    const { clientId, clientSecret, clientMetadataUrl } = this.server.oauth ?? {};
    let verifier = "";
    return {
      redirectUrl,
      clientMetadataUrl,
      clientMetadata: {
        client_name: "SleepyCode",
        redirect_uris: redirectUrl ? [redirectUrl] : [],
        grant_types: ["authorization_code", "refresh_token"],
        response_types: ["code"],
      },
      clientInformation: () =>
        clientId ? { ...grant.client, client_id: clientId, client_secret: clientSecret } : grant.client,
      saveClientInformation: (client) => void (grant.client = client),
      tokens: () => grant.tokens,
      saveTokens: (tokens) => void (grant.tokens = tokens),
      invalidateCredentials: () => void (grant.tokens = undefined),
      redirectToAuthorization: visit,
      saveCodeVerifier: (made) => void (verifier = made),
      codeVerifier: () => verifier,
    };
  }

  private async read(): Promise<Grant> {
    const stored = await this.secrets.get(this.key, { storedOnly: true });
    return stored ? (JSON.parse(stored) as Grant) : { version: 1 };
  }

  private write(grant: Grant): Promise<void> {
    return saveSecret(this.secrets, this.context.definition, this.key, JSON.stringify(grant));
  }
}
