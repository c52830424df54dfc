// A language server's edits become ordinary file writes, so that they are judged, shown and checkpointed like any other.
import { asUtf8, messageOf } from "#kernel/api";
import { FILES, type ResolvedPath } from "#kernel/contracts/files";
import type { CodeActions, FileEdit, LanguageQueries } from "#kernel/contracts/languages";
import { linesIn } from "#kernel/contracts/text-places";
import type { CallPart, FileWrite, Plan, ToolInputs } from "#kernel/contracts/tools";
import { ideError, type Project } from "./project.ts";
import { Rename } from "./rename.ts";
import { findSymbol } from "./symbol-place.ts";

const changed = (name: string): Error =>
  ideError("stale", `${name} has just changed, so it was not edited.`, "Try again.");

async function writeOf(project: Project, edit: FileEdit): Promise<FileWrite> {
  const path = project.paths.admit(edit.path).absolute;
  const before = await (await project.run.scope.get(FILES)).read(path);
  return { kind: "file.write", path, before, after: await edit.applyTo(before) };
}

/** Rules and hooks for edit_file apply to each file. They are given the lines that go and the lines that come. */
function partOf(effect: FileWrite, input: object, project: Project): CallPart {
  const linesOf = (content: Buffer = Buffer.alloc(0)): Set<string> => new Set(linesIn(asUtf8(content).toString()));
  const onlyIn = (lines: Set<string>, others: Set<string>): string =>
    [...lines].filter((line) => !others.has(line)).join("\n");
  const [old, fresh] = [linesOf(effect.before), linesOf(effect.after)];
  const path = project.paths.classify(effect.path).relative;
  return {
    tools: ["edit_file"],
    input: { ...input, path, old_string: onlyIn(old, fresh), new_string: onlyIn(fresh, old) },
    effects: [effect],
  };
}

async function planEdit(title: string, edits: FileEdit[], input: object, project: Project): Promise<Plan> {
  const effects = await Promise.all(edits.map((edit) => writeOf(project, edit)));
  return {
    title,
    effects,
    parts: effects.map((effect) => partOf(effect, input, project)),
    async execute({ run }) {
      const files = await run.scope.get(FILES);
      const written: string[] = [];
      try {
        for (const effect of effects) {
          // While approval was pending, a folder on the way may have become a link to somewhere else.
          const { absolute, relative } = project.paths.admit(effect.path);
          if (absolute !== effect.path) throw changed(relative);
          await files.apply(effect);
          written.push(relative);
        }
        return { text: `Changed ${written.join(", ")}.` };
      } catch (error) {
        return {
          failed: true,
          text: `${messageOf(error)} Files changed before the error: ${written.join(", ") || "nothing"}.`,
        };
      }
    },
  };
}

export async function planRename(input: ToolInputs["ide_rename"], project: Project): Promise<Plan> {
  const [file, queries] = [project.file(input.path), await project.queries()];
  const { place, definitions } = await findSymbol(queries, file, input);
  const rename = new Rename(project, queries, input.symbol, input.new_name);
  const edits = await rename.editsFor({ ...place, path: file.absolute }, definitions);
  if (!edits.length)
    throw ideError("no-rename", `The language server cannot rename "${input.symbol}".`, "Use edit_file.");
  return planEdit(`Rename ${input.symbol} to ${input.new_name}`, edits, input, project);
}

async function actionsAt(
  queries: LanguageQueries,
  { absolute }: ResolvedPath,
  first: number,
  last: number,
): Promise<CodeActions & { titles: string }> {
  const lines = linesIn(await queries.open(absolute));
  if (last < first || last > lines.length)
    throw ideError("no-line", `The file has lines 1 to ${lines.length}.`, "Pass line and end_line within that range.");
  const start = { line: first - 1, character: lines[first - 1]?.search(/\S|$/) ?? 0 };
  const end = { line: last - 1, character: lines[last - 1]?.length ?? 0 };
  const { actions, gap } = await queries.codeActions(absolute, { start, end });
  const titles = actions.map(({ title }) => title).join("\n") || "There are no code actions for these lines.";
  return { actions, titles: gap ? `${titles}\n${gap}` : titles };
}

export async function planCodeActions(input: ToolInputs["ide_code_actions"], project: Project): Promise<Plan> {
  const { line, end_line: last = line, apply } = input;
  const file = project.file(input.path);
  if (!apply)
    return project.reading(
      `List code actions at ${file.relative}:${line}`,
      [file],
      async (queries) => (await actionsAt(queries, file, line, last)).titles,
    );
  const { actions, titles } = await actionsAt(await project.queries(), file, line, last);
  const edits = await actions.find(({ title }) => title === apply)?.edits();
  if (!edits?.length)
    throw ideError(
      "no-action",
      `The code action "${apply}" is not available for these lines.`,
      `Available actions:\n${titles}`,
    );
  return planEdit(`${apply} (${file.relative}:${line})`, edits, input, project);
}
