import { isUtf8 } from "node:buffer";
import { inject, injectable } from "#kernel/api";
import { PATHS, type Paths, type ResolvedPath } from "#kernel/contracts/files";
import type { Run } from "#kernel/contracts/runs";
import type { Plan, Tool, ToolInputs, ToolResult } from "#kernel/contracts/tools";
import { contentOf, notFound } from "./content.ts";
import { imageIn } from "./images.ts";
import { linesOf, pageChars, pageOf } from "./page.ts";
import { seen } from "./seen.ts";
import { assertText } from "./text.ts";

type Input = ToolInputs["read_file"];

const NOT_UTF8 = "\n[Bytes that are not UTF-8 show as \ufffd. Edits keep them; leave them out of old_string.]";

@injectable()
export class ReadFile implements Tool<Input> {
  constructor(@inject(PATHS) private readonly paths: Paths) {}

  prepare(input: Input, run: Run): Plan {
    const file = this.paths.admit(input.path, { except: run.thread.blobFolder });
    return {
      title: `Read ${file.class === "outside" ? input.path : file.relative}`,
      effects: [{ kind: "file.read", path: file.absolute }],
      execute: () => this.read(file, input, run),
    };
  }

  private async read(file: ResolvedPath, input: Input, run: Run): Promise<ToolResult> {
    const content = await contentOf(file, run.scope);
    if (!content) throw notFound(file, this.paths);
    const details = seen(file, content);
    const image = imageIn(content, file.relative);
    if (image)
      return { text: `${file.relative}: ${image.mediaType}, ${content.length} bytes.`, images: [image], details };
    assertText(content, file.relative);
    const lines = linesOf(new TextDecoder().decode(content));
    if (!lines.length) return { text: "[The file is empty.]", details };
    const page = pageOf(lines, input, pageChars(run.settings.get("toolOutputMaxChars")));
    return { text: isUtf8(content) ? page : page + NOT_UTF8, details };
  }
}
