import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { messageOf, saveFile, SleepyError } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import type { EventOf, ThreadEvent } from "#kernel/contracts/events";
import { shownChanges } from "#kernel/contracts/moves";
import type { Scope } from "#kernel/contracts/kernel";
import { THREADS } from "#kernel/contracts/threads";
import { actionLines } from "./actions.ts";
import { namedThread } from "./session.ts";

/** The fence is longer than any in the text, which could otherwise close it. */
function fenced(text: string, language = ""): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

function toolBlocks(result: EventOf<"tool-result">, start: EventOf<"tool-start"> | undefined): string[] {
  const diffs = shownChanges(start?.effects ?? []).flatMap(({ diff }) => (diff ? fenced(diff, "diff") : []));
  const title = (start?.title ?? result.refusal?.title ?? result.tool).replace(/\s+/g, " ");
  return [
    `**${title}** (${result.status})`,
    ...(diffs.length && result.status === "done" ? diffs : [fenced(result.text)]),
  ];
}

function markdownOf(name: string, events: readonly ThreadEvent[], scope: Scope): string {
  const starts = new Map<string, EventOf<"tool-start">>();
  const blocksOf = (event: ThreadEvent): string[] => {
    switch (event.type) {
      case "user": {
        const attached = (event.attachments ?? [])
          .filter(({ automatic }) => !automatic)
          .map(({ label }) => `- Attached: ${label}`);
        return [`## You, ${new Date(event.at).toISOString()}`, event.text, attached.join("\n"), "## SleepyCode"];
      }
      case "assistant":
        return [event.text.trim()];
      case "tool-start":
        starts.set(event.callId, event);
        return [];
      case "tool-result":
        return toolBlocks(event, starts.get(event.callId));
      case "notice":
        return event.actions?.length ? [`> ${event.text}`] : [];
      case "run-end":
        return event.status === "done" ? [] : [`> ${event.error?.problem ?? "Stopped."}`];
      default:
        return [];
    }
  };
  const blocks = events.flatMap((event) => [
    ...blocksOf(event),
    actionLines(event, scope)
      .map((line) => `- ${line}`)
      .join("\n"),
  ]);
  return `${[`# ${name}`, ...blocks].filter(Boolean).join("\n\n")}\n`;
}

export async function exportThread(input: CommandInput): Promise<CommandResult> {
  const { workspace, dialogs, options } = input;
  const output = options.output?.toString();
  const format = (options.format?.toString() ?? (/\.json$/i.test(output ?? "") ? "json" : "markdown")).toLowerCase();
  if (!["markdown", "md", "json"].includes(format))
    throw new SleepyError({
      code: "usage.arguments",
      problem: `There is no format "${format}".`,
      next: "Choose markdown or json.",
    });
  const { id, header, events, activeEvents } = await namedThread(input);
  const { name } = (await workspace.get(THREADS)).summary(id);
  const json = { version: header.version, id, name, workspace: header.workspace, createdAt: header.createdAt, events };
  const text = format === "json" ? `${JSON.stringify(json, null, 2)}\n` : markdownOf(name, activeEvents, workspace);
  if (!output) return { text, format: "verbatim", json };
  const path = resolve(workspace.root, output);
  if (existsSync(path) && !(await dialogs.confirm(`Replace ${path}?`)))
    return { text: `${path} already exists and was not changed.`, exitCode: 1 };
  await saveFile(path, text).catch((cause: unknown) => {
    throw new SleepyError({
      code: "usage.unwritable",
      problem: `${path} cannot be written: ${messageOf(cause)}.`,
      next: "Choose another file.",
      cause,
    });
  });
  return { text: `Wrote ${path}.`, json: { path } };
}
