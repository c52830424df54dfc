import { type FileViews, PATHS } from "#kernel/contracts/files";
import { contentOf, notFound } from "./content.ts";
import { imageIn } from "./images.ts";
import { assertText } from "./text.ts";

export const FILE_VIEWER: FileViews = {
  imageIn,
  async view(file, scope) {
    const content = await contentOf(file, scope);
    if (!content) throw notFound(file, await scope.get(PATHS));
    const image = imageIn(content, file.relative);
    if (image) return image;
    assertText(content, file.relative);
    return new TextDecoder().decode(content);
  },
};
