import { inject, injectable, SleepyError } from "#kernel/api";
import { PATHS, type Paths } from "#kernel/contracts/files";
import type { Run } from "#kernel/contracts/runs";
import type { Plan, Tool, ToolInputs } from "#kernel/contracts/tools";
import { changePlan, contentOf } from "./content.ts";
import type { EditRequest } from "./edit.ts";
import { editAll } from "./edit-list.ts";
import { changeAsShown } from "./editing.ts";
import { locate, notFound } from "./names.ts";
import { cellTexts } from "./notebook/index.ts";
import { readStateOf, seen } from "./seen.ts";

type Input = ToolInputs["edit_file"];

/** Each edit reads the whole file. */
const MAX_EDITS = 200;

function requestsIn({ old_string, new_string, replace_all, edits = [] }: Input): EditRequest[] {
  const refuse = (because: string, next: string): never => {
    throw new SleepyError({ code: "tool.bad-input", problem: `edit_file was not run, because ${because}.`, next });
  };
  if (edits.length > MAX_EDITS) refuse(`it takes at most ${MAX_EDITS} edits`, "Split them over several calls.");
  const listed = edits.map((each) => ({ replace_all, ...each }));
  // Some models fill in every argument, with empty text for those that they do not mean.
  if (listed.length && !old_string && !new_string) return listed;
  if (old_string !== undefined && new_string !== undefined) return [{ old_string, new_string, replace_all }, ...listed];
  return refuse(
    `${old_string === undefined ? "old_string" : "new_string"} is missing`,
    "Give old_string and new_string, or a list of them in edits.",
  );
}

@injectable()
export class EditFile implements Tool<Input> {
  constructor(@inject(PATHS) private readonly paths: Paths) {}

  async prepare(input: Input, run: Run): Promise<Plan> {
    const requests = requestsIn(input);
    const file = locate(input.path, this.paths);
    const name = file.relative;
    const before = await contentOf(file, run.scope);
    if (!before) throw notFound(file, this.paths);
    const { after, edits, skipped, cells, note } = await changeAsShown(before, name, run, (shown) =>
      editAll(shown, requests, name),
    );
    const replaced = edits.reduce((sum, each) => sum + each.replaced, 0);
    const firstLine = Math.min(...edits.map((each) => each.firstLine));

    // An edit keeps other people's changes but does not show them, so a file that was stale stays so.
    const stale = readStateOf(file, before, run) === "stale";
    const notes = [
      cells
        ? `Edited ${name}: ${cells}`
        : `Edited ${name} ${replaced > 1 ? `in ${replaced} places, from` : "at"} line ${firstLine}.`,
      edits.some(({ loose }) => loose) && "old_string differed in whitespace; the file's indentation was kept.",
      edits.some(({ lookAlike }) => lookAlike) &&
        "old_string had characters that only look like the file's; the file's were kept.",
      skipped.length > 0 && `Skipped edit ${skipped.join(", ")}, whose old_string and new_string are the same.`,
      stale && "The file has other changes since you read it.",
      note,
    ];
    const shownAs = cells && (await cellTexts(before, after, name));
    return changePlan(
      `Edit ${name}`,
      { kind: "file.write", path: file.absolute, before, after, ...(shownAs && { shownAs }) },
      {
        text: notes.filter(Boolean).join(" "),
        details: { path: name, line: cells ? undefined : firstLine, ...(!stale && seen(file, after)) },
      },
      this.paths,
    );
  }
}
