import type { EditorKit, Row, Rows } from "#kernel/contracts/editor-kit";
import type { Workspace } from "#kernel/contracts/kernel";
import type { LoggedRequest } from "#kernel/contracts/request-log";

export async function requestRows(workspace: Workspace, kit: EditorKit): Promise<Rows> {
  const { items } = (await kit.read("requests", "list")).json as { items: LoggedRequest[] };
  const isOn = workspace.settings.get("requestLogs");
  const toggle: Row = {
    label: isOn ? "Turn logging off" : "Turn logging on",
    tooltip: "Whole requests and replies of every folder go to logs/ in SleepyCode's home, without secrets.",
    icon: isOn ? "debug-stop" : "record",
    open: () => kit.saveSetting("requestLogs", !isOn),
  };
  const rows = items.map(({ id, at, model, durationMs, usage, error }): Row => ({
    id,
    label: model,
    description: [
      kit.when(at),
      error ?? (usage && `${usage.input.toLocaleString()} in, ${usage.output.toLocaleString()} out`),
      `${durationMs.toLocaleString()} ms`,
    ]
      .filter(Boolean)
      .join(" · "),
    ...(error ? { icon: "error", tone: "error" } : { icon: "arrow-swap" }),
    open: async () => kit.showText("Model request.json", (await kit.read("requests", "show", id)).text ?? ""),
  }));
  return { rows: [toggle, ...rows] };
}
