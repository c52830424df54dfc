import { outputFilterOf, messageOf } from "#kernel/api";
import type { UserInput } from "#kernel/contracts/events";
import type { Run } from "#kernel/contracts/runs";
import { REBUILD_ACTION } from "./actions.ts";
import { describeHit } from "./overview.ts";
import type { WorkspaceIndex } from "./workspace-index.ts";

const LABEL = "index";
const HEADING = "Files that may be relevant to this message, best first (symbol:line):";
/** Paths and identifiers take more tokens than prose. */
const CHARS_PER_TOKEN = 3;
const TOKENS_PER_HIT = 40;
const MAX_HITS = 50;
const LEAST_SCORE = 0.5;

/** The first line for each file that the thread has not been given already. */
function unseenLines(lines: { path: string; line: string }[], { thread }: Run, replaces: number): string[] {
  const sent = new Set(
    thread.activeEvents
      .flatMap((event) => (event.type === "user" && event.seq < replaces ? (event.attachments ?? []) : []))
      .flatMap(({ label, text = "" }) => (label === LABEL ? text.split("\n") : [])),
  );
  return lines
    .filter(({ path, line }, at) => !sent.has(line) && lines.findIndex((each) => each.path === path) === at)
    .map(({ line }) => line);
}

/** Adds the best paths to a message. They are logged with it, so later requests start with the same bytes. */
export async function withHints(
  input: UserInput,
  run: Run,
  openIndex: () => Promise<WorkspaceIndex>,
  replaces = Infinity,
): Promise<UserInput | undefined> {
  const tokens = run.settings.get("indexContextTokens");
  const limit = Math.min(MAX_HITS, Math.ceil(tokens / TOKENS_PER_HIT));
  let found: { path: string; line: string }[] = [];
  try {
    const { exact, related } = await (await openIndex()).hints(input.text, limit);
    found = [
      ...exact.map(({ path, matches }) => ({ path, line: matches.length ? `${path} (${matches.join(", ")})` : path })),
      ...related.filter(({ score }) => score >= LEAST_SCORE).map((hit) => ({ path: hit.path, line: describeHit(hit) })),
    ];
  } catch (error) {
    const text = `The index could not be read: ${messageOf(error)}`;
    run.log.append({ type: "notice", level: "warning", text, actions: [REBUILD_ACTION] });
  }
  let room = tokens * CHARS_PER_TOKEN - HEADING.length;
  const lines = unseenLines(found, run, replaces)
    .slice(0, limit)
    .filter((line) => (room -= line.length + 1) >= 0);
  if (!lines.length) return undefined;
  const text = (await outputFilterOf(run))([HEADING, ...lines].join("\n"));
  return { ...input, attachments: [...(input.attachments ?? []), { label: LABEL, text, automatic: true }] };
}
