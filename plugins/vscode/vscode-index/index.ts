import { join } from "node:path";
import type { PluginContext } from "#kernel/api";
import { CODE_INDEX, type IndexInfo } from "#kernel/contracts/code-index";
import { EDITOR_ACTIONS, EDITOR_UI, EDITOR_VIEWS } from "#kernel/contracts/editor";
import { EDITOR_KIT, type Row } from "#kernel/contracts/editor-kit";
import type { Workspace } from "#kernel/contracts/kernel";
import { searchIndex } from "./search.ts";

export function activate(context: PluginContext): void {
  const [ui, kit] = [context.get(EDITOR_UI), context.get(EDITOR_KIT)];
  const search = async (): Promise<void> => searchIndex(await ui.workspace(), ui, kit);
  const rowsOf = (info: IndexInfo, { root }: Workspace): Row[] => {
    const { languages, frameworks, entryPoints, testFiles, leftOut, embeddings, problem } = info;
    const rows: (Row | "" | 0 | undefined)[] = [
      problem && { label: problem, icon: "warning", tone: "warning" },
      leftOut && {
        label: `${kit.count(leftOut, "file")} left out`,
        description: "see indexMaxFiles",
        icon: "warning",
        tone: "warning",
      },
      { label: "Search…", icon: "search", open: search },
      languages.length && {
        label: "Languages",
        description: languages.map(({ name }) => name).join(", "),
        icon: "code",
        children: languages.map(({ name, files }) => ({ label: name, description: kit.count(files, "file") })),
      },
      frameworks.length && { label: "Frameworks", description: frameworks.join(", "), icon: "layers" },
      entryPoints.length && {
        label: "Entry points",
        icon: "debug-start",
        children: entryPoints.map((path) => ({
          label: path,
          icon: "file",
          open: () => kit.openFile(join(root, path)),
        })),
      },
      testFiles && { label: "Tests", description: kit.count(testFiles, "file"), icon: "beaker" },
      embeddings && {
        label: "Embeddings",
        description: `${kit.count(embeddings.files, "file")} · ${embeddings.model}`,
        icon: "sparkle",
      },
    ];
    return rows.flatMap((row) => row || []);
  };
  const view = kit.tree(async (workspace) => {
    const index = await workspace.get(CODE_INDEX);
    await index.keepFresh();
    const info = await index.info();
    return { rows: rowsOf(info, workspace), message: info.summary };
  });
  context.bind(EDITOR_VIEWS, "index", view);
  context.bind(EDITOR_ACTIONS, "indexView.search", search);
  context.bind(EDITOR_ACTIONS, "indexView.show", () => kit.reveal("index"));
  context.bind(EDITOR_ACTIONS, "indexView.rebuild", () => ui.runCommand(["index", "rebuild"], { quiet: true }));
}
