import { SleepyError } from "#kernel/api";
import type { Action } from "#kernel/contracts/problems";

export const NEEDS_LOGIN = "mcp.needs-login";

export const loginAction = (name: string): Action => ({ label: `Sign in to ${name}`, command: ["mcp", "login", name] });

export function needsLogin(name: string, why: string): SleepyError {
  return new SleepyError({ code: NEEDS_LOGIN, problem: `MCP server "${name}" ${why}.`, actions: [loginAction(name)] });
}
