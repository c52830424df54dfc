import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { PROVIDER_STATES } from "#kernel/contracts/provider-states";
import { login } from "./login.ts";
import { logout } from "./logout.ts";
import { KnownProviderStates } from "./provider-states.ts";

export function activate(context: PluginContext): void {
  const states = context.create(KnownProviderStates);
  context.bind(COMMAND_LIST, "login", (input) => login(input, states));
  context.bind(COMMAND_LIST, "logout", logout);
  context.provide(PROVIDER_STATES, states);
}
