import type { EditorUi } from "#kernel/contracts/editor";
import type { EditorKit, Row } from "#kernel/contracts/editor-kit";
import type { Host, Workspace } from "#kernel/contracts/kernel";

export interface SectionContext {
  /** Its settings are the user's own, which is what the view edits. */
  host: Host;
  workspace: Workspace;
  ui: EditorUi;
  kit: EditorKit;
}

/** One heading of the view: its children, and what else it has beside a label and an icon. */
export type Section = (section: SectionContext) => Promise<Partial<Row>>;
