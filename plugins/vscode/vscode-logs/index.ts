import type { PluginContext } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_UI, EDITOR_VIEWS } from "#kernel/contracts/editor";
import { EDITOR_KIT } from "#kernel/contracts/editor-kit";
import { AuditView } from "./audit.ts";
import { requestRows } from "./requests.ts";

export function activate(context: PluginContext): void {
  const kit = context.get(EDITOR_KIT);
  const audit = new AuditView(context.get(EDITOR_UI), kit);
  context.bind(
    EDITOR_VIEWS,
    "audit",
    kit.tree((workspace) => audit.rows(workspace)),
  );
  context.bind(
    EDITOR_VIEWS,
    "requests",
    kit.tree((workspace) => requestRows(workspace, kit)),
  );
  context.bind(EDITOR_ACTIONS, "auditView.show", () => kit.reveal("audit"));
  context.bind(EDITOR_ACTIONS, "auditView.filter", () => audit.pickFilter());
  context.bind(EDITOR_ACTIONS, "requestsView.show", () => kit.reveal("requests"));
}
