import type { PluginContext } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_VIEWS } from "#kernel/contracts/editor";
import { AuditView } from "./audit.ts";
import { RequestsView } from "./requests.ts";

export function activate(context: PluginContext): void {
  const [audit, requests] = [context.create(AuditView), context.create(RequestsView)];
  context.bind(EDITOR_VIEWS, "audit", audit);
  context.bind(EDITOR_VIEWS, "requests", requests);
  context.bind(EDITOR_ACTIONS, "auditView.show", () => audit.show());
  context.bind(EDITOR_ACTIONS, "auditView.filter", () => audit.pickFilter());
  context.bind(EDITOR_ACTIONS, "requestsView.show", () => requests.show());
}
