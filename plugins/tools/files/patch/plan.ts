import type { Paths } from "#kernel/contracts/files";
import type { Run } from "#kernel/contracts/runs";
import type { CallPart, Plan } from "#kernel/contracts/tools";
import { assertStillAt } from "../content.ts";
import { allFailures, type Failure } from "../edit-list.ts";
import { moveParts } from "../moves.ts";
import { seenAll } from "../seen.ts";
import { unignoredNote } from "../unignored.ts";
import { commit } from "./commit.ts";
import { Draft, type DraftedChange } from "./draft.ts";
import { parsePatch } from "./parse.ts";

const VERBS = { edit_file: "Edit", write_file: "Write", delete_file: "Delete" };

function partsFor({ file, before, after, movedTo, tool, input }: DraftedChange): CallPart[] {
  const path = file.absolute;
  if (movedTo && after) {
    const parts = moveParts({ from: file, to: movedTo }, before, after);
    // Rules for editing hold under both names. Its effects are already in the move.
    const edit = {
      tools: [tool],
      input: { path: movedTo.relative, ...input },
      effects: parts.flatMap(({ effects }) => effects),
    };
    return before?.equals(after) ? parts : [...parts, edit];
  }
  const effect = after
    ? ({ kind: "file.write", path, before, after } as const)
    : ({ kind: "file.delete", path, before } as const);
  return [{ tools: [tool], input: { path: file.relative, ...input }, effects: [effect] }];
}

function titleOf(changes: DraftedChange[]): string {
  const [only] = changes;
  if (!only || changes.length > 1) return `Change ${changes.length} files`;
  if (only.movedTo) return `Move ${only.file.relative} to ${only.movedTo.relative}`;
  return `${only.after && !only.before ? "Create" : VERBS[only.tool]} ${only.file.relative}`;
}

export async function planPatch(patch: string, paths: Paths, run: Run): Promise<Plan> {
  const draft = new Draft(paths, run);
  const [reports, failures]: [string[], Failure[]] = [[], []];
  for (const section of parsePatch(patch)) {
    try {
      reports.push(await draft.add(section));
    } catch (error) {
      failures.push({ label: section.path, error });
    }
  }
  if (failures.length) throw allFailures(failures, "No file was changed. Fix these, and send the whole patch again.");

  const { changes } = draft;
  const parts = changes.flatMap(partsFor);
  const effects = [...new Set(parts.flatMap((part) => part.effects))];
  const hashes = new Map<string, string | undefined>();
  for (const { file, movedTo = file, seenHash } of changes)
    hashes.set(file.relative, undefined).set(movedTo.relative, seenHash);
  return {
    title: titleOf(changes),
    effects,
    parts,
    async execute() {
      for (const { file, after, movedTo } of changes)
        for (const end of movedTo ? [file, movedTo] : [file])
          assertStillAt(end.absolute, paths, { keepLink: !after || Boolean(movedTo) });
      await commit(changes, run.scope);
      const moves = changes.flatMap(({ file, movedTo }) => (movedTo ? { from: file, to: movedTo } : []));
      const lines = [...reports, await unignoredNote(moves, run.scope)];
      return { text: lines.filter(Boolean).join("\n"), details: seenAll(hashes) };
    },
  };
}
