// The commands that fetch a plugin: preview, install and update.
import { messageOf, renamedLines, SleepyError } from "#kernel/api";
import { type CommandInput, type CommandResult, type Dialogs, isDismissed } from "#kernel/contracts/commands";
import type { PluginStatus, Workspace } from "#kernel/contracts/kernel";
import { applyUpdate, planInstall, prepare, prepareUpdate } from "./installer.ts";
import { installedNamed } from "./manage.ts";
import { originOf, originToUpdate } from "./origin.ts";
import { previewOf, withoutTokens } from "./preview.ts";

const SOURCES = "a folder, a git URL, owner/repo, or a plugin's name in a marketplace";

function showWaiting(dialogs: Dialogs, text: string): void {
  if (dialogs.prepareQuestion) dialogs.prepareQuestion(text);
  else dialogs.progress(text);
}

/** Says so if the install does not load where the user may expect. */
function reachOf(id: string, project: string | undefined, workspace: Workspace): string {
  const { bundle } = workspace.plugins().find((each) => each.id === id && each.source === "user")?.manifest ?? {};
  if (!bundle || !bundle.projects === !project) return "";
  return project
    ? "You have it in every folder already, and that stays so."
    : "It will now load in every folder, not only in its projects.";
}

function sourceOf(source: string | undefined): string {
  if (source?.trim()) return source.trim();
  throw new SleepyError({ code: "usage.bad-source", problem: "No source was given.", next: `Pass ${SOURCES}.` });
}

export async function previewPlugin(input: CommandInput): Promise<CommandResult> {
  const { workspace, signal } = input;
  const [source, present] = [sourceOf(input.args[0]), workspace.plugins()];
  const own = present.findLast(({ id, source: layer }) => id === source.toLowerCase() && layer !== "built-in");
  if (own?.manifest) {
    const renamed = (await renamedLines(workspace)).filter((line) => line.includes(` is ${own.id}:`));
    const text = previewOf(await withoutTokens(own.manifest, workspace), originOf(own), present, [
      `It is installed in ${own.folders?.root}.`,
      ...(own.reason ? [own.reason] : []),
      ...renamed,
    ]);
    return { text, json: { name: own.id, ...originOf(own), manifest: own.manifest } };
  }
  const { id, commit, manifest, preview, source: full } = await prepare(source, { signal }, workspace);
  return {
    text: preview,
    json: { name: id, source: full, commit, manifest },
    actions: [{ label: "Install it", command: ["plugins", "install", source] }],
  };
}

export async function installPlugin(input: CommandInput): Promise<CommandResult> {
  const { args, dialogs, options, workspace, signal } = input;
  const project = options.project ? workspace.configRoot : undefined;
  const typed = args[0] ?? (await dialogs.input(`The plugin to install: ${SOURCES}`));
  if (isDismissed(typed, dialogs)) return {};
  const source = sourceOf(typed);
  showWaiting(dialogs, "Fetching the plugin");
  const plugin = await prepare(source, { refresh: Boolean(project), signal }, workspace);
  const install = await planInstall(plugin, workspace, project);
  const { id, preview, changes } = plugin;
  const detail = [preview, changes, reachOf(id, project, workspace)].filter(Boolean).join("\n\n");
  if (!(await dialogs.confirm(`Install the plugin "${id}"?`, detail)))
    return { text: "Nothing was changed.", exitCode: 2 };
  return install();
}

interface Outcome {
  name: string;
  state: "updated" | "current" | "declined" | "failed";
  commit?: string;
  text: string;
}

async function updateOne(
  old: PluginStatus,
  { dialogs, workspace, signal }: CommandInput,
  refreshed?: Set<string>,
): Promise<Outcome> {
  const [name, origin] = [old.id, originToUpdate(old)];
  showWaiting(dialogs, `Checking ${name} for an update`);
  const plugin = await prepareUpdate(old, { refreshed, signal }, workspace);
  const { commit, changes } = plugin;
  if (changes === "") return { name, state: "current", commit: origin.commit, text: `${name} is up to date.` };
  const commits = commit ? `Commit: ${origin.commit ?? "none"} → ${commit}\n` : "";
  const detail = changes ? `${name}, from ${origin.source}\n${commits}${changes}` : plugin.preview;
  if (!(await dialogs.confirm(`Update the plugin "${name}"?`, detail)))
    return { name, state: "declined", commit: origin.commit, text: `${name} was not changed.` };
  return { name, state: "updated", commit, text: await applyUpdate(plugin, old, workspace) };
}

export async function updatePlugins(input: CommandInput): Promise<CommandResult> {
  const {
    args: [id],
    workspace,
    signal,
  } = input;
  const outcomes: Outcome[] = id ? [await updateOne(installedNamed(id, workspace), input)] : [];
  const refreshed = new Set<string>();
  for (const plugin of id ? [] : workspace.plugins().filter(originOf)) {
    try {
      outcomes.push(await updateOne(plugin, input, refreshed));
    } catch (error) {
      signal.throwIfAborted();
      outcomes.push({
        name: plugin.id,
        state: "failed",
        text: `${plugin.id} could not be updated. ${messageOf(error)}`,
      });
    }
  }
  const has = (wanted: Outcome["state"]): boolean => outcomes.some(({ state }) => state === wanted);
  return {
    text: outcomes.map(({ text }) => text).join("\n") || "No plugin is installed from a source.",
    json: { items: outcomes },
    exitCode: has("failed") ? 1 : has("declined") ? 2 : 0,
  };
}
