import { existsSync } from "node:fs";
import type { Tree, TreeNode } from "#kernel/contracts/editor";
import type { Threads, ThreadStatus, ThreadSummary } from "#kernel/contracts/threads";

const LISTED = 200;
const ICONS: Record<ThreadStatus, Pick<TreeNode, "icon" | "color">> = {
  running: { icon: "sync~spin", color: "charts.blue" },
  waiting: { icon: "bell-dot", color: "list.warningForeground" },
  failed: { icon: "error", color: "list.errorForeground" },
  unfinished: { icon: "debug-pause" },
  done: { icon: "comment" },
};

function nodeOf({ id, name, status, pinned, archived, updatedAt, excerpt }: ThreadSummary): TreeNode {
  const date = new Date(updatedAt);
  const isToday = date.toDateString() === new Date().toDateString();
  const time = date.toLocaleString(undefined, isToday ? { timeStyle: "short" } : { dateStyle: "medium" });
  return {
    id,
    label: name || "Untitled",
    description: [status !== "done" && status, excerpt ?? time].filter(Boolean).join(" · "),
    tooltip: [name, excerpt, date.toLocaleString()].filter(Boolean).join("\n"),
    ...(pinned && status === "done" ? { icon: "pinned" } : ICONS[status]),
    context: `thread ${archived ? "archived" : pinned ? "pinned" : "unpinned"} ${status}`,
    action: "threadsView.open",
  };
}

export function listTree(threads: Threads): Tree {
  const [current, archived] = [threads.list(LISTED), threads.list(LISTED, { archived: true })];
  const archive = { id: "archive", label: "Archived", icon: "archive", children: archived.map(nodeOf) };
  const nodes = [...current.map(nodeOf), ...(archived.length ? [archive] : [])];
  if (Math.max(current.length, archived.length) === LISTED)
    return { nodes, message: `Showing the newest ${LISTED} threads. Use search to find older ones.` };
  return { nodes, message: nodes.length ? undefined : "This folder has no threads yet." };
}

/** `found` is from when the search was made, so each is looked up again. */
export function searchTree(threads: Threads, query: string, found: ThreadSummary[]): Tree {
  const nodes = found
    .filter(({ path }) => existsSync(path))
    .map(({ id, excerpt }) => nodeOf({ ...threads.summary(id), excerpt }));
  return { nodes, message: `${nodes.length || "Nothing"} found for "${query}".` };
}
