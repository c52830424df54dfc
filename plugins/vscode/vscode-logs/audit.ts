import { window } from "vscode";
import { AUDIT, type AuditEntry, type AuditFilter, type AuditOutcome } from "#kernel/contracts/audit";
import type { EditorUi } from "#kernel/contracts/editor";
import type { EditorKit, Row, Rows } from "#kernel/contracts/editor-kit";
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
const LOOKS: Record<AuditOutcome, Pick<Row, "icon" | "tone">> = {
  done: { icon: "check", tone: "good" },
  failed: { icon: "error", tone: "error" },
  denied: { icon: "shield", tone: "error" },
  rejected: { icon: "circle-slash", tone: "warning" },
  cancelled: { icon: "stop-circle" },
  interrupted: { icon: "debug-disconnect" },
  waiting: { icon: "bell-dot", tone: "warning" },
  started: { icon: "play", tone: "busy" },
};

export class AuditView {
  private chosen: (typeof FILTERS)[number] = EVERYTHING;

  constructor(
    private readonly ui: EditorUi,
    private readonly kit: EditorKit,
  ) {}

  async pickFilter(): Promise<void> {
    this.chosen = (await window.showQuickPick(FILTERS, { placeHolder: "Which calls?" })) ?? this.chosen;
  }

  async rows(workspace: Workspace): Promise<Rows> {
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
      ...LOOKS[outcome],
      open: () => this.kit.showText("Tool call.json", JSON.stringify({ ...entry, at: new Date(at) }, null, 2)),
      verbs: { thread: () => this.ui.showThread(thread) },
    };
  }
}
