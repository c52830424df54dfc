import { randomUUID } from "node:crypto";
import type {
  AgentContext,
  AuthMethod,
  ClientCapabilities,
  CreateElicitationResponse,
  JsonRpcId,
} from "@agentclientprotocol/sdk";
import { SleepyError } from "#kernel/api";
import { COMMANDS, type Dialogs } from "#kernel/contracts/commands";
import type { Scope, Workspace } from "#kernel/contracts/kernel";
import { LOGINS } from "#kernel/contracts/logins";

const IN_A_TERMINAL: AuthMethod = { type: "terminal", id: "login", name: "Connect a model", args: ["login"] };

/** A key must not pass through the protocol, so the other sign-in methods need the client's terminal. */
export async function authMethods(scope: Scope, can: ClientCapabilities): Promise<AuthMethod[]> {
  const logins = can.elicitation?.url ? await scope.contributions(LOGINS) : [];
  return [
    ...logins
      .filter(({ data }) => data.inBrowser)
      .map(({ name, data }) => ({ id: name, name: data.title, description: data.description })),
    ...(can.auth?.terminal ? [IN_A_TERMINAL] : []),
  ];
}

interface Attempt {
  methodId: string;
  client: AgentContext;
  can: ClientCapabilities;
  requestId: JsonRpcId;
  signal: AbortSignal;
}

/** Runs `login`, whose page the client opens. */
export async function authenticate(
  workspace: Workspace,
  { methodId, client, can, requestId, signal }: Attempt,
): Promise<void> {
  const method = (await authMethods(workspace, can)).find(({ id }) => id === methodId);
  if (!method || method === IN_A_TERMINAL)
    throw new SleepyError({
      code: "usage.auth-method",
      problem: `"${methodId}" is not a sign-in method that this client can use.`,
      actions: [{ label: "Sign in", command: ["login"] }],
    });
  const opened: string[] = [];
  const dialogs: Dialogs = {
    interactive: false,
    confirm: async () => false,
    pick: async () => undefined,
    input: async () => undefined,
    inform() {},
    progress() {},
    async openUrl(url) {
      const elicitationId = randomUUID();
      const asking = { mode: "url", requestId, elicitationId, url, message: `Sign in to ${method.name}.` } as const;
      const { action } = await client.request<CreateElicitationResponse>("elicitation/create", asking, {
        cancellationSignal: signal,
      });
      if (action !== "accept") throw new Error("The client did not open the sign-in page.");
      opened.push(elicitationId);
    },
  };
  try {
    const input = { workspace, dialogs, signal, session: async () => undefined };
    await (await workspace.get(COMMANDS)).runSlash(`/login ${methodId}`, input);
  } finally {
    // It fails only when the client has gone.
    for (const elicitationId of opened) await client.notify("elicitation/complete", { elicitationId }).catch(() => {});
  }
}
