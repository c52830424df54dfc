import { inject, injectable } from "#kernel/api";
import { EDITOR_UI, type EditorUi, type Tree } from "#kernel/contracts/editor";
import { EDITOR_KIT, type EditorKit, type Row, type Rows } from "#kernel/contracts/editor-kit";
import type { Workspace } from "#kernel/contracts/kernel";

@injectable()
export class RequestsView {
  constructor(
    @inject(EDITOR_UI) private readonly ui: EditorUi,
    @inject(EDITOR_KIT) private readonly kit: EditorKit,
  ) {}

  tree(): Promise<Tree> {
    return this.kit.tree((workspace) => this.rows(workspace)).tree();
  }

  show(): Promise<void> {
    return this.kit.reveal("requests");
  }

  private async rows(workspace: Workspace): Promise<Rows> {
    const { items } = (await this.kit.read("requests list")).json;
    const isOn = workspace.settings.get("requestLogs");
    const toggle: Row = {
      label: isOn ? "Turn logging off" : "Turn logging on",
      tooltip:
        "Saves the full requests and replies of every folder to logs/ in the SleepyCode home folder. Secrets are removed.",
      icon: isOn ? "debug-stop" : "record",
      open: () => this.kit.saveSetting("requestLogs", !isOn),
    };
    const rows = items.map(({ id, at, model, durationMs, usage, error }): Row => ({
      id,
      label: model,
      description: [
        this.kit.when(at),
        error ?? (usage && `${usage.input.toLocaleString()} in, ${usage.output.toLocaleString()} out`),
        `${durationMs.toLocaleString()} ms`,
      ]
        .filter(Boolean)
        .join(" · "),
      ...(error ? { icon: "error", tone: "error" } : { icon: "arrow-swap" }),
      open: async () => this.ui.showText("Model request.json", (await this.kit.read("requests show", id)).text ?? ""),
    }));
    return { rows: [toggle, ...rows] };
  }
}
