import { SleepyError } from "#kernel/api";
import { FILE_VIEWS, type ResolvedPath } from "#kernel/contracts/files";
import { GRAMMARS } from "#kernel/contracts/grammars";
import type { Scope } from "#kernel/contracts/kernel";
import { type Outline, outlineOf } from "./reading/outline.ts";

/** From the file as the user sees it now, unsaved changes included. */
export async function liveOutline(file: ResolvedPath, scope: Scope): Promise<Outline & { text: string }> {
  const grammars = await scope.get(GRAMMARS);
  const [text, language] = [await (await scope.get(FILE_VIEWS)).view(file, scope), grammars.languageOf(file.relative)];
  if (language && typeof text === "string") return { text, ...(await grammars.parse(language, text, outlineOf)) };
  throw new SleepyError({
    code: "index.no-grammar",
    problem: `${file.relative} is not in a language that supports outlines.`,
    next: "Use read_file or search_text.",
  });
}
