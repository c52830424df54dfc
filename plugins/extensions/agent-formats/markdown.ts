import { basename } from "node:path";
import { isRecord } from "#kernel/api";
import type { AgentFile } from "#kernel/contracts/agents";
import type { MarkdownFile } from "#kernel/contracts/front-matter";
import type { FileReading } from "#kernel/contracts/kernel";
import { Limits } from "./limits.ts";
import { tierFor } from "./tool-names.ts";

const UNSUPPORTED_KEYS = ["hooks", "mcpServers"];

function modeOf(file: MarkdownFile): AgentFile["mode"] {
  if (file.get("disable-model-invocation") === true || file.get("infer") === false) return "primary";
  const mode = file.get("user-invocable") === false ? "subagent" : file.text("mode");
  return mode === "primary" || mode === "subagent" ? mode : undefined;
}

/** Claude Code's, Copilot's and opencode's agents share one shape: front matter, then the prompt. */
export function readMarkdownAgent(file: MarkdownFile, path: string): FileReading {
  const stem = basename(path).replace(/(?:\.agent|\.chatmode)?\.md$/i, "");
  const isPlain = !Object.keys(file.data).length && !file.unreadable.length;
  if ((isPlain && /^(?:readme|license|changelog|contributing)$/i.test(stem)) || file.get("disable") === true)
    return { items: [] };
  const description = file.text("description") ?? file.opening();
  const [handoff] = [file.get("handoffs")].flat();
  const agent: AgentFile = {
    name: file.text("name") ?? stem,
    description,
    prompt: file.body || description,
    model: tierFor(file.get("model")),
    mode: modeOf(file),
    color: file.text("color"),
    worktree: file.text("isolation") === "worktree" || undefined,
    handoff:
      isRecord(handoff) && typeof handoff.agent === "string"
        ? { agent: handoff.agent, prompt: typeof handoff.prompt === "string" ? handoff.prompt : undefined }
        : undefined,
    ...new Limits(file).read(),
  };
  const skipped = UNSUPPORTED_KEYS.filter((key) => file.get(key)).map((key) => ({
    line: file.lineOf(key),
    message: `"${key}" is ignored in an agent file. Move it to ${key === "hooks" ? "hooks.json" : "mcp.json"}.`,
    severity: "warning" as const,
  }));
  return { items: [{ ...agent }], problems: [...file.warnings, ...skipped] };
}
