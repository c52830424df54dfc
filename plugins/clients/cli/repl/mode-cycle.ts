import { PLAN_AGENT } from "#kernel/contracts/agents";
import { APPROVAL_MODES } from "#kernel/contracts/approval-modes";
import type { Workspace } from "#kernel/contracts/kernel";
import type { Session } from "#kernel/contracts/sessions";

const DEFAULT_AGENT = "build";
/** One key must not turn off every approval, so `open` is left out. */
const CYCLE = ["ask", "auto-edits", "auto"];

/** Shift-Tab: the approval modes, then plan mode. */
export class ModeCycle {
  /** A running turn would keep the plan agent's limits for good, so plan mode waits for a message or the turn's end. */
  isPlanPending = false;
  private agentBefore: string | undefined;
  private modeBefore: string | undefined;

  constructor(
    private readonly session: Session,
    private readonly workspace: Workspace,
    private readonly onChosen: () => void,
  ) {}

  /** Moves to the next mode, and describes it. */
  next(): string {
    const { session } = this;
    const [agent, mode] = [String(session.setting("agent")), String(session.setting("approvalMode"))];
    this.modeBefore ??= mode;
    if (agent === PLAN_AGENT || this.isPlanPending) {
      this.isPlanPending = false;
      return this.chooseMode("ask", agent === PLAN_AGENT ? this.agentAfterPlan() : undefined);
    }
    const following = CYCLE.includes(mode) && CYCLE[CYCLE.indexOf(mode) + 1];
    if (following) return this.chooseMode(following);
    this.agentBefore = agent;
    // The way here leads through auto, but the plan must be carried out in the mode that the user worked in.
    if (CYCLE.includes(this.modeBefore)) session.choose({ approvalMode: this.modeBefore });
    if (session.state().running) {
      this.isPlanPending = true;
      return "plan mode: Starts with your next message, or when this turn ends";
    }
    this.enterPlan();
    return "plan mode: Studies the code and writes a plan, without editing files";
  }

  /** The user has stopped at the mode that is shown, as when they send a message. */
  settle(): void {
    if (this.isPlanPending) this.enterPlan();
    this.modeBefore = undefined;
  }

  private enterPlan(): void {
    this.isPlanPending = false;
    this.session.choose({ agent: PLAN_AGENT });
    this.onChosen();
  }

  private agentAfterPlan(): string {
    const agent = this.agentBefore ?? this.workspace.settings.get("agent");
    return agent === PLAN_AGENT ? DEFAULT_AGENT : agent;
  }

  private chooseMode(approvalMode: string, agent?: string): string {
    this.session.choose({ approvalMode, ...(agent && { agent }) });
    this.onChosen();
    return `${approvalMode}: ${APPROVAL_MODES[approvalMode]?.description}`;
  }
}
