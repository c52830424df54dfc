import { readFile } from "node:fs/promises";
import type { EditorUi } from "#kernel/contracts/editor";
import type { EditorKit, Row, Rows } from "#kernel/contracts/editor-kit";
import type { Workspace } from "#kernel/contracts/kernel";
import { MARKETPLACE } from "#kernel/contracts/marketplace";
import { type Skill, SKILLS } from "#kernel/contracts/skills";
import type { Packages } from "./packages.ts";

export async function installedRows(
  workspace: Workspace,
  ui: EditorUi,
  kit: EditorKit,
  packages: Packages,
): Promise<Rows> {
  const { items, problems } = await (await workspace.get(SKILLS)).list();
  const market = await workspace.find(MARKETPLACE);
  const rowOf = ({ name, description, source, path }: Skill): Row => {
    const origin = market?.originOf(path);
    return {
      label: name,
      description,
      tooltip: [description, origin && `From ${origin.source}`, path].filter(Boolean).join("\n"),
      icon: "mortar-board",
      open: async () =>
        source === "built-in" ? kit.showText(`${name}.md`, await readFile(path, "utf8")) : kit.openFile(path),
      verbs: {
        use: () => ui.compose({ text: `/skill ${/\s/.test(name) ? `"${name}"` : name} ` }),
        update: origin && (() => packages.update(name)),
        remove: source !== "built-in" && (() => kit.perform("skills", "remove", name)),
      },
    };
  };
  const own = items.filter(({ source }) => source !== "built-in").map(rowOf);
  const builtIn = items.filter(({ source }) => source === "built-in").map(rowOf);
  return { rows: [...own, { label: "Built in", icon: "package", children: builtIn, expanded: !own.length }], problems };
}
