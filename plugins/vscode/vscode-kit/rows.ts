import { basename } from "node:path";
import { formatProblem } from "#kernel/api";
import type { TreeNode } from "#kernel/contracts/editor";
import type { Row } from "#kernel/contracts/editor-kit";
import type { Problem } from "#kernel/contracts/problems";

/** VS Code passes the clicked node object itself to an action, so the node can carry its code. */
export interface RowNode extends TreeNode {
  handlers: Record<string, () => unknown>;
}

const LINE_CHARS = 200;
const COLORS: Record<NonNullable<Row["tone"]>, string> = {
  good: "testing.iconPassed",
  busy: "charts.blue",
  warning: "list.warningForeground",
  error: "list.errorForeground",
  muted: "disabledForeground",
};

const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim().slice(0, LINE_CHARS);

export function nodesOf(rows: Row[], parent = ""): RowNode[] {
  const seen = new Map<string, number>();
  return rows.map(({ id: given, label, description, tooltip, icon, tone, open, verbs, children, expanded }) => {
    const key = given ?? label;
    seen.set(key, (seen.get(key) ?? 0) + 1);
    const id = `${parent}/${key}#${seen.get(key)}`;
    const handlers = Object.fromEntries(
      Object.entries({ ...verbs, open }).flatMap(([verb, code]) => (code ? [[`row.${verb}`, code] as const] : [])),
    );
    return {
      id,
      label: oneLine(label),
      description: description && oneLine(description),
      tooltip: tooltip ?? [label, description].filter(Boolean).join("\n"),
      icon,
      color: tone && COLORS[tone],
      context: Object.keys(handlers).join(" "),
      action: open && "row.open",
      children: children?.length ? nodesOf(children, id) : undefined,
      expanded,
      handlers,
    };
  });
}

export function problemRow(problem: Problem): Row {
  const { path, line, message, severity } = problem;
  return {
    label: `${basename(path)}${line ? `:${line}` : ""}`,
    description: message,
    tooltip: formatProblem(problem),
    icon: severity,
    tone: severity,
  };
}
