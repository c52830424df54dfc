import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import type { PluginContext } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_VIEWS } from "#kernel/contracts/editor";
import { EDITOR_KIT, type Row } from "#kernel/contracts/editor-kit";
import type { PluginStatus } from "#kernel/contracts/kernel";

const LOOKS: Partial<Record<PluginStatus["state"], Pick<Row, "icon" | "tone">>> = {
  disabled: { icon: "circle-slash", tone: "muted" },
  replaced: { icon: "replace", tone: "muted" },
  "other-host": { icon: "terminal", tone: "muted" },
  untrusted: { icon: "workspace-untrusted", tone: "warning" },
  broken: { icon: "error", tone: "error" },
};

export function activate(context: PluginContext): void {
  const kit = context.get(EDITOR_KIT);
  const rowOf = ({ id, description, source, path, state, reason, manifest }: PluginStatus): Row => {
    const command = (verb: string) => () => kit.perform("plugins", verb, id);
    // The editor's own plugins draw this view, which could then not turn them on again.
    const drawsViews = source === "built-in" && manifest?.hosts?.join() === "vscode";
    return {
      label: id,
      description: LOOKS[state] ? [state, reason].filter(Boolean).join(" · ") : description,
      tooltip: [description, reason, path].filter(Boolean).join("\n"),
      icon: "extensions",
      ...LOOKS[state],
      open: async () =>
        source === "built-in" ? kit.showText(`${id}.yaml`, await readFile(path, "utf8")) : kit.openFile(path),
      verbs: {
        approve: state === "untrusted" && (() => kit.perform("trust", dirname(path))),
        enable: state === "disabled" && command("enable"),
        disable: state !== "disabled" && !drawsViews && command("disable"),
        remove: source !== "built-in" && command("remove"),
      },
    };
  };
  const view = kit.tree(async (workspace) => {
    const all = workspace.plugins();
    const standsOut = ({ source, state }: PluginStatus): boolean =>
      source !== "built-in" || state === "broken" || state === "disabled";
    const rest = all.filter((plugin) => !standsOut(plugin)).map(rowOf);
    const builtIn = { label: "Built in", description: String(rest.length), icon: "package", children: rest };
    // A broken plugin's own row has its cause.
    const isBroken = (id: string): boolean => all.some((each) => each.id === id && each.state === "broken");
    const problems = (await workspace.problems()).filter(({ plugin }) => plugin && !isBroken(plugin));
    return { rows: [...all.filter(standsOut).map(rowOf), builtIn], problems };
  });
  context.bind(EDITOR_VIEWS, "plugins", view);
  context.bind(EDITOR_ACTIONS, "pluginsView.show", () => kit.reveal("plugins"));
  for (const verb of ["new", "install"])
    context.bind(EDITOR_ACTIONS, `pluginsView.${verb}`, () => kit.perform("plugins", verb));
}
