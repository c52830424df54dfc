import { join } from "node:path";
import { isRecord } from "#kernel/api";
import { importRule, KINDS } from "./claude-rules.ts";
import type { Destination } from "./destination.ts";
import { importServers } from "./mcp-servers.ts";

const MODES = new Map<unknown, string>([
  ["default", "ask"],
  ["acceptEdits", "auto-edits"],
  ["bypassPermissions", "open"],
]);

/** `base` is the user's folder or the project's. */
export async function importClaudeSettings(to: Destination, base: string): Promise<void> {
  const { plan } = to.context;
  // The higher-priority file comes first, since the first value for a setting stays.
  for (const name of to.layer === "user" ? ["settings.json"] : ["settings.local.json", "settings.json"]) {
    const source = join(base, ".claude", name);
    const { permissions, hooks: _readInPlace, ...rest } = await plan.read(source);
    const { defaultMode, ...rules } = plan.map(source, "permissions", permissions);
    for (const kind of KINDS) {
      for (const rule of plan.strings(source, `permissions.${kind}`, rules[kind]))
        await importRule(to, source, kind, rule);
      delete rules[kind];
    }
    const mode = MODES.get(defaultMode);
    if (mode) await to.set(source, ["approvalMode"], mode, mode === "ask" ? "tightens" : "loosens");
    else if (defaultMode === "plan") await to.set(source, ["agent"], "plan", "tightens");
    else if (defaultMode !== undefined) rules.defaultMode = defaultMode;
    plan.leaveKeys(source, rules, "permissions.");
    plan.leaveKeys(source, rest);
  }
}

/** Claude Code keeps the user's servers, and their private ones for each project, in one file of its own state. */
export async function importClaudeServers(user: Destination, project: Destination, userFolder: string): Promise<void> {
  const { plan, workspace } = user.context;
  const source = join(userFolder, ".claude.json");
  const { mcpServers, projects } = await plan.read(source, true);
  await importServers(user, source, mcpServers);
  const all = isRecord(projects) ? projects : {};
  const here = all[workspace.configRoot] ?? all[workspace.configRoot.replaceAll("\\", "/")];
  if (isRecord(here)) await importServers(project, source, here.mcpServers);
}
