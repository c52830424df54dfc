import { isUtf8 } from "node:buffer";
import { inject, injectable, SleepyError } from "#kernel/api";
import { PATHS, type Paths } from "#kernel/contracts/files";
import { REDACTED } from "#kernel/contracts/redaction";
import type { Run } from "#kernel/contracts/runs";
import type { Plan, Tool, ToolInputs } from "#kernel/contracts/tools";
import { changePlan, contentOf } from "./content.ts";
import { countLines } from "./lines.ts";
import { locate } from "./names.ts";
import { count } from "./page.ts";
import { assertNoPlaceholder } from "./placeholders.ts";
import { redactedView } from "./secrets.ts";
import { readStateOf, seen } from "./seen.ts";
import { inStyleOf } from "./text.ts";

type Input = ToolInputs["write_file"];

@injectable()
export class WriteFile implements Tool<Input> {
  constructor(@inject(PATHS) private readonly paths: Paths) {}

  async prepare({ path, content }: Input, run: Run): Promise<Plan> {
    const file = locate(path, this.paths);
    const name = file.relative;
    if (/[\\/]$/.test(path))
      throw new SleepyError({
        code: "file.not-a-file",
        problem: `${path} is a folder path.`,
        next: "Add a file name. Missing folders are created automatically.",
      });
    const before = await contentOf(file, run.scope);
    const old = before?.toString() ?? "";
    const readState = before && readStateOf(file, before, run);
    if (readState === "stale")
      throw new SleepyError({
        code: "file.changed",
        problem: `${name} has changed since you read it, so it was not overwritten.`,
        next: "Read it again, and keep those changes.",
      });
    if (before && content.includes("\ufffd") && !isUtf8(before))
      throw new SleepyError({
        code: "file.not-utf8",
        problem: `${name} has bytes that are not UTF-8, and writing \ufffd over them would destroy them.`,
        next: "Use edit_file, which keeps them.",
      });
    assertNoPlaceholder(old, content, name);

    const written = Buffer.from(inStyleOf(old, content));
    const view = content.includes(REDACTED) ? await redactedView(before ?? Buffer.alloc(0), name, run) : undefined;
    const { content: after, note } = view?.restore(written) ?? { content: written };
    const unread =
      readState === "unread" && old ? ` It contained ${count(countLines(old), "line")} that you had not read.` : "";
    const text = `${before ? "Overwrote" : "Created"} ${name} (${count(countLines(content), "line")}).${unread}`;
    return changePlan(
      `${before ? "Write" : "Create"} ${name}`,
      { kind: "file.write", path: file.absolute, before, after },
      { text: note ? `${text} ${note}` : text, details: seen(file, after) },
      this.paths,
    );
  }
}
