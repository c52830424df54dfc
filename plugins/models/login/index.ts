import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { login } from "./login.ts";
import { logout } from "./logout.ts";

export function activate(context: PluginContext): void {
  context.bind(COMMAND_LIST, "login", login);
  context.bind(COMMAND_LIST, "logout", logout);
}
