import { basename, relative } from "node:path";
import { qualifiedName } from "#kernel/api";
import { readCommand } from "#kernel/contracts/call-command";
import type { SlashCommand, FolderInfo } from "#kernel/contracts/chat";
import { readToolDisplays } from "#kernel/contracts/chat-view";
import { type CommandData, COMMANDS } from "#kernel/contracts/commands";
import { EDITOR_ACTIONS } from "#kernel/contracts/editor";
import { GIT } from "#kernel/contracts/git";
import type { Workspace } from "#kernel/contracts/kernel";
import { firstLogins, LOGINS } from "#kernel/contracts/logins";
import { MODELS, PROVIDERS } from "#kernel/contracts/models";
import type { Session } from "#kernel/contracts/sessions";
import { TEAM_PLUGINS } from "#kernel/contracts/team-plugins";

function slashCommand({ name, description, rank, arguments: parameters = [] }: CommandData): SlashCommand {
  const usage = parameters.map((each) => (each.required ? `<${each.name}>` : `[${each.name}]`)).join(" ");
  return { name, description, usage, rank, suggest: parameters[0]?.suggest };
}

async function slashCommands(workspace: Workspace): Promise<SlashCommand[]> {
  const commands = (await (await workspace.find(COMMANDS))?.list("slash")) ?? [];
  const actions = await workspace.contributions(EDITOR_ACTIONS);
  const all = [
    ...actions.flatMap(({ data }) => (data.slash ? { name: data.slash, description: data.title, usage: "" } : [])),
    ...commands.map((each) => ({
      ...slashCommand(each.data),
      fullName: each.folders && qualifiedName(each),
      isOwn: each.source !== "built-in",
    })),
  ];
  return [...new Map(all.map((command) => [command.name, command])).values()];
}

export function awayFrom(own: Workspace, workspace: Workspace, { thread }: Session): FolderInfo["away"] {
  const folder = thread.header.workspace;
  if (folder === own.root) return undefined;
  return { name: basename(folder), isCheckout: workspace !== own && workspace.configRoot === own.configRoot };
}

/** The window's folder may be only a part of its repository, and then the thread's is only a part of its checkout. */
async function withCheckoutName(away: FolderInfo["away"], workspace: Workspace): Promise<FolderInfo["away"]> {
  if (!away?.isCheckout) return away;
  const top = await (await workspace.find(GIT))?.run(["rev-parse", "--show-toplevel"]).catch(() => undefined);
  return top ? { ...away, name: basename(top.text) } : away;
}

export async function readFolderInfo(workspace: Workspace, session: Session, own: Workspace): Promise<FolderInfo> {
  const providers = await (await workspace.find(MODELS))?.connected();
  const commands = await slashCommands(workspace);
  const pending = await workspace.trust.pending();
  const defaultMode = providers?.length ? await readCommand(["permissions default"], workspace, session) : undefined;
  const away = await withCheckoutName(awayFrom(own, workspace, session), workspace);
  return {
    root: workspace.root,
    rootName: away?.name,
    providers: providers ?? [],
    hasIndex: commands.some(({ name }) => name === "index info"),
    asksForMode: defaultMode?.json.isFirstRun ?? false,
    away,
    assistantName: workspace.settings.get("assistantName"),
    logins: firstLogins((await workspace.contributions(LOGINS)).map(({ data }) => data)),
    planNotices: Object.fromEntries(
      (await workspace.contributions(PROVIDERS)).map(({ name, data }) => [name, data.planNotice]),
    ),
    commands,
    untrusted: pending.map((path) => relative(workspace.root, path)),
    missingPlugins: (await (await workspace.find(TEAM_PLUGINS))?.unanswered()) ?? [],
    tools: await readToolDisplays(workspace),
    // The trust banner already covers the warnings about untrusted files.
    problems: (await workspace.problems()).filter(
      ({ path, severity }) => severity === "error" || !pending.some((item) => path.startsWith(item)),
    ),
  };
}
