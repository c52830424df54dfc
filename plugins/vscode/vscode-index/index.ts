import { join } from "node:path";
import { inject, injectable, type PluginContext } from "#kernel/api";
import { CODE_INDEX, type IndexInfo } from "#kernel/contracts/code-index";
import { EDITOR_ACTIONS, EDITOR_UI, EDITOR_VIEWS, type EditorUi, type Tree } from "#kernel/contracts/editor";
import { EDITOR_KIT, type EditorKit, type Row, type Rows } from "#kernel/contracts/editor-kit";
import type { Workspace } from "#kernel/contracts/kernel";
import { searchIndex } from "./search.ts";

@injectable()
class IndexView {
  constructor(
    @inject(EDITOR_UI) private readonly ui: EditorUi,
    @inject(EDITOR_KIT) private readonly kit: EditorKit,
  ) {}

  tree(): Promise<Tree> {
    return this.kit.tree((workspace) => this.rows(workspace)).tree();
  }

  show(): Promise<void> {
    return this.kit.reveal("index");
  }

  async search(): Promise<void> {
    return searchIndex(await this.ui.workspace(), this.ui, this.kit);
  }

  async rebuild(): Promise<void> {
    await this.ui.runCommand(["index", "rebuild"], { quiet: true });
  }

  private async rows(workspace: Workspace): Promise<Rows> {
    const index = await workspace.get(CODE_INDEX);
    await index.keepFresh();
    const info = await index.info();
    return { rows: this.rowsOf(info, workspace), message: info.summary };
  }

  private rowsOf(info: IndexInfo, { root }: Workspace): Row[] {
    const { languages, frameworks, entryPoints, testFiles, leftOut, embeddings, problem } = info;
    const rows: (Row | "" | 0 | undefined)[] = [
      problem && { label: problem, icon: "warning", tone: "warning" },
      leftOut && {
        label: `${this.kit.count(leftOut, "file")} not indexed`,
        description: "increase the indexMaxFiles setting",
        icon: "warning",
        tone: "warning",
      },
      { label: "Search…", icon: "search", open: () => this.search() },
      languages.length && {
        label: "Languages",
        description: languages.map(({ name }) => name).join(", "),
        icon: "code",
        children: languages.map(({ name, files }) => ({ label: name, description: this.kit.count(files, "file") })),
      },
      frameworks.length && { label: "Frameworks", description: frameworks.join(", "), icon: "layers" },
      entryPoints.length && {
        label: "Entry points",
        icon: "debug-start",
        children: entryPoints.map((path) => ({
          label: path,
          icon: "file",
          open: () => this.kit.openFile(join(root, path)),
        })),
      },
      testFiles && { label: "Tests", description: this.kit.count(testFiles, "file"), icon: "beaker" },
      embeddings && {
        label: "Embeddings",
        description: `${this.kit.count(embeddings.files, "file")} · ${embeddings.model}`,
        icon: "sparkle",
      },
    ];
    return rows.flatMap((row) => row || []);
  }
}

export function activate(context: PluginContext): void {
  const view = context.create(IndexView);
  context.bind(EDITOR_VIEWS, "index", view);
  for (const name of ["search", "show", "rebuild"] as const)
    context.bind(EDITOR_ACTIONS, `indexView.${name}`, () => view[name]());
}
