import { type PluginContext, refuseAgentCommand } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { HOST } from "#kernel/contracts/kernel";
import { WEB_CLIENT } from "#kernel/contracts/web-client";
import { linkTo } from "./addresses.ts";

export async function activate(context: PluginContext): Promise<void> {
  const host = await context.scope.get(HOST);
  context.provide(WEB_CLIENT, { linkTo: (threadId) => linkTo(host, threadId) });
  context.bind(COMMAND_LIST, "web", async (input) => {
    // With a token, an agent could answer its own approvals.
    refuseAgentCommand(host, "start the web client");
    return (await import("./web-command.ts")).serve(host, input);
  });
  context.bind(COMMAND_LIST, "web tokens", async (input) => {
    refuseAgentCommand(host, "manage the tokens of the web client");
    return (await import("./token-command.ts")).manageTokens(host, input);
  });
}
