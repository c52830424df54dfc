// Several edits of one file, each made in the result of the one before.
import { messageOf, recordOf, SleepyError } from "#kernel/api";
import { type Edit, edit, type EditRequest } from "./edit.ts";
import type { TextChange } from "./editing.ts";
import { assertNoPlaceholder } from "./placeholders.ts";

/** Beyond this many failures, the excerpts of the file would no longer fit in a result. */
const MAX_EXPLAINED = 5;

export interface Failure {
  /** Such as `Edit 2`. */
  label: string;
  error: unknown;
}

/** One error for all the failures, so that the next call can fix them all. */
export function allFailures(failures: Failure[], problem: string): SleepyError {
  const explained = failures.map(({ label, error }, index) => {
    const message = messageOf(error).replace(/^.*? is unchanged: /, "");
    return `${label}: ${index < MAX_EXPLAINED ? message : message.split("\n", 1)[0]}`;
  });
  const codes = failures.map(({ error }) => recordOf(error).code);
  return new SleepyError({
    code: codes.find((code) => code === "edit.not-found") ?? codes[0] ?? "edit.failed",
    problem: [problem, ...explained].join("\n\n"),
  });
}

export async function editAll(
  before: Buffer,
  requests: EditRequest[],
  name: string,
): Promise<TextChange & { edits: Omit<Edit, "after">[]; skipped: number[] }> {
  const [edits, failures]: [Omit<Edit, "after">[], Failure[]] = [[], []];
  const changesText = ({ old_string, new_string }: EditRequest): boolean => old_string !== new_string;
  const skipped: number[] = [];
  let after = before;
  for (const [index, request] of requests.entries()) {
    if (!changesText(request) && requests.some(changesText)) {
      skipped.push(index + 1);
      continue;
    }
    try {
      assertNoPlaceholder(request.old_string, request.new_string, name);
      const { after: edited, ...made } = await edit(after, request, name);
      after = edited;
      edits.push(made);
    } catch (error) {
      if (requests.length === 1) throw error;
      failures.push({ label: `Edit ${index + 1}`, error });
    }
  }
  if (failures.length)
    throw allFailures(
      failures,
      `${name} is unchanged: ${failures.length} of ${requests.length} edits failed. Each edit works on the result of those before it. Fix these, and send all the edits again.`,
    );
  return { after, edits, skipped, quoted: requests.flatMap(({ old_string, new_string }) => [old_string, new_string]) };
}
