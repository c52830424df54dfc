import { window } from "vscode";
import { inject, injectable } from "#kernel/api";
import { AUDIT, type AuditEntry, type AuditFilter, type AuditOutcome } from "#kernel/contracts/audit";
import { EDITOR_UI, type EditorUi, type Tree } from "#kernel/contracts/editor";
import { EDITOR_KIT, type EditorKit, type Row, type Rows } from "#kernel/contracts/editor-kit";
import type { Workspace } from "#kernel/contracts/kernel";

const LISTED = 200;
const EVERYTHING = { label: "All calls", filter: {} };
const FILTERS: { label: string; filter: AuditFilter }[] = [
  EVERYTHING,
  { label: "Edits and anything riskier", filter: { risk: "R2" } },
  { label: "Commands and anything riskier", filter: { risk: "R3" } },
  { label: "Destructive calls", filter: { risk: "R4" } },
  { label: "Denied by policy", filter: { outcome: "denied" } },
  { label: "Decided by you", filter: { by: "user" } },
  { label: "Failed", filter: { outcome: "failed" } },
];
const ICONS: Record<AuditOutcome, Pick<Row, "icon" | "tone">> = {
  done: { icon: "check", tone: "good" },
  failed: { icon: "error", tone: "error" },
  denied: { icon: "shield", tone: "error" },
  rejected: { icon: "circle-slash", tone: "warning" },
  cancelled: { icon: "stop-circle" },
  interrupted: { icon: "debug-disconnect" },
  waiting: { icon: "bell-dot", tone: "warning" },
  started: { icon: "play", tone: "busy" },
};

@injectable()
export class AuditView {
  private chosen: (typeof FILTERS)[number] = EVERYTHING;

  constructor(
    @inject(EDITOR_UI) private readonly ui: EditorUi,
    @inject(EDITOR_KIT) private readonly kit: EditorKit,
  ) {}

  tree(): Promise<Tree> {
    return this.kit.tree((workspace) => this.rows(workspace)).tree();
  }

  show(): Promise<void> {
    return this.kit.reveal("audit");
  }

  async pickFilter(): Promise<void> {
    this.chosen = (await window.showQuickPick(FILTERS, { placeHolder: "Choose which calls to show" })) ?? this.chosen;
  }

  private async rows(workspace: Workspace): Promise<Rows> {
    const { items, problems } = (await workspace.get(AUDIT)).list({ ...this.chosen.filter, limit: LISTED });
    const amount = items.length === LISTED ? `the newest ${LISTED}` : items.length || "none";
    return { rows: items.map((entry) => this.rowOf(entry)), problems, message: `${this.chosen.label}: ${amount}.` };
  }

  private rowOf(entry: AuditEntry): Row {
    const { at, thread, callId, title, risk, by, outcome } = entry;
    return {
      id: `${thread} ${callId}`,
      label: title,
      description: [outcome, risk, by, this.kit.when(at)].filter(Boolean).join(" · "),
      ...ICONS[outcome],
      open: () => this.ui.showText("Tool call.json", JSON.stringify({ ...entry, at: new Date(at) }, null, 2)),
      verbs: { thread: () => this.ui.showThread(thread) },
    };
  }
}
