import { inject, injectable } from "#kernel/api";
import { type FileViews, PATHS, type Paths, type ResolvedPath } from "#kernel/contracts/files";
import type { Scope } from "#kernel/contracts/kernel";
import type { Image } from "#kernel/contracts/models";
import { contentOf } from "./content.ts";
import { imageIn } from "./images.ts";
import { relocate, notFound } from "./names.ts";
import { shownText } from "./shown-text.ts";

@injectable()
export class FileViewer implements FileViews {
  readonly imageIn = imageIn;

  constructor(@inject(PATHS) private readonly paths: Paths) {}

  locate(file: ResolvedPath): ResolvedPath {
    return relocate(file, this.paths);
  }

  async view(given: ResolvedPath, scope: Scope): Promise<string | Image> {
    const file = this.locate(given);
    const content = await contentOf(file, scope);
    if (!content) throw notFound(file, this.paths);
    return imageIn(content, file.relative) ?? (await shownText(content, file.relative, scope)).text;
  }
}
