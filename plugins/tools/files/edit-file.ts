import { inject, injectable } from "#kernel/api";
import { PATHS, type Paths } from "#kernel/contracts/files";
import type { Run } from "#kernel/contracts/runs";
import type { Plan, Tool, ToolInputs } from "#kernel/contracts/tools";
import { changePlan, contentOf } from "./content.ts";
import { edit } from "./edit.ts";
import { locate, notFound } from "./names.ts";
import { assertNoPlaceholder } from "./placeholders.ts";
import { redactedView } from "./secrets.ts";
import { readStateOf, seen } from "./seen.ts";
import { assertText } from "./text.ts";

type Input = ToolInputs["edit_file"];

@injectable()
export class EditFile implements Tool<Input> {
  constructor(@inject(PATHS) private readonly paths: Paths) {}

  async prepare(input: Input, run: Run): Promise<Plan> {
    const file = locate(input.path, this.paths);
    const name = file.relative;
    const before = await contentOf(file, run.scope);
    if (!before) throw notFound(file, this.paths);
    assertText(before, name);
    assertNoPlaceholder(input.old_string, input.new_string, name);
    const view = await redactedView(before, name, run);
    // The model quotes the file as it was shown. Matching the real text would also let it guess a secret piece by piece.
    const { after: edited, replaced, firstLine, loose } = await edit(view.shown, input, name);
    const { content: after, note } = view.restore(edited, [input.old_string, input.new_string]);

    // An edit keeps other people's changes but does not show them, so a file that was stale stays so.
    const stale = readStateOf(file, before, run) === "stale";
    const notes = [
      `Edited ${name} ${replaced > 1 ? `in ${replaced} places, from` : "at"} line ${firstLine}.`,
      loose && "old_string differed in whitespace; the file's indentation was kept.",
      stale && "The file has other changes since you read it.",
      note,
    ];
    return changePlan(
      `Edit ${name}`,
      { kind: "file.write", path: file.absolute, before, after },
      {
        text: notes.filter(Boolean).join(" "),
        details: { path: name, line: firstLine, ...(!stale && seen(file, after)) },
      },
      this.paths,
    );
  }
}
