import { loadAll, messageOf } from "#kernel/api";
import type { CodeIndex, IndexHit } from "#kernel/contracts/code-index";
import type { UserInput } from "#kernel/contracts/events";
import type { Run } from "#kernel/contracts/runs";
import { OUTPUT_FILTERS } from "#kernel/contracts/tools";
import { REBUILD_ACTION } from "./actions.ts";
import { describeHit } from "./overview.ts";

const HEADING = "Files that may be relevant to this message, best first (symbol:line):";
/** Paths and identifiers take more tokens than prose. */
const CHARS_PER_TOKEN = 3;
const TOKENS_PER_HIT = 40;
const MAX_HITS = 50;
const LEAST_SCORE = 0.3;

/** Adds the best paths to a message. They are logged with it, so later requests start with the same bytes. */
export async function withHints(input: UserInput, run: Run, index: CodeIndex): Promise<UserInput | undefined> {
  const tokens = run.settings.get("indexContextTokens");
  const limit = Math.min(MAX_HITS, Math.ceil(tokens / TOKENS_PER_HIT));
  let hits: IndexHit[] = [];
  try {
    hits = await index.search(input.text, { limit, local: true });
  } catch (error) {
    const text = `The index could not be read: ${messageOf(error)}`;
    run.log.append({ type: "notice", level: "warning", text, actions: [REBUILD_ACTION] });
  }
  let room = tokens * CHARS_PER_TOKEN - HEADING.length;
  const lines = hits
    .filter(({ score }) => score >= LEAST_SCORE)
    .map(describeHit)
    .filter((line) => (room -= line.length + 1) >= 0);
  if (!lines.length) return undefined;
  const filters = await loadAll(run.scope, OUTPUT_FILTERS);
  const text = filters.reduce((filtered, filter) => filter(filtered, run), [HEADING, ...lines].join("\n"));
  return { ...input, attachments: [...(input.attachments ?? []), { label: "index", text, automatic: true }] };
}
