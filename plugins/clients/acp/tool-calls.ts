// Tool calls in the protocol's terms.
import { resolve } from "node:path";
import type { ToolCall, ToolCallContent, ToolKind } from "@agentclientprotocol/sdk";
import { asUtf8, spelledOut } from "#kernel/api";
import { declaredMoves, shownChanges } from "#kernel/contracts/moves";
import type { Effect, EffectRecord } from "#kernel/contracts/tools";
import { fenced } from "./peer.ts";

const EFFECT_KINDS: [EffectRecord["kind"], ToolKind][] = [
  ["command", "execute"],
  ["file.write", "edit"],
  ["file.delete", "delete"],
  ["network", "fetch"],
  ["file.read", "read"],
];

export const textContent = (text: string): ToolCallContent => ({ type: "content", content: { type: "text", text } });

/** The protocol's diff has one path, so a move is said in words. */
const moveContent = (from: string, to: string): ToolCallContent =>
  textContent(fenced(spelledOut(`Moves ${from} to ${to}`)));

export function describeCall(
  { tool, title, effects }: { tool: string; title: string; effects: EffectRecord[] },
  root: string,
): Required<Pick<ToolCall, "title" | "kind" | "locations">> {
  const kind = EFFECT_KINDS.find(([wanted]) => effects.some((effect) => effect.kind === wanted))?.[1] ?? "other";
  const onlyMoves = shownChanges(effects).every(({ movedFrom }) => movedFrom);
  return {
    title,
    kind: kind === "edit" && onlyMoves ? "move" : kind === "read" && tool.includes("search") ? "search" : kind,
    locations: effects.flatMap((effect) => ("path" in effect ? [{ path: resolve(root, effect.path) }] : [])),
  };
}

/** For a live request, which has the files' contents. */
export function wholeDiffs(effects: Effect[]): ToolCallContent[] {
  const moves = declaredMoves(effects);
  return effects.flatMap((effect): ToolCallContent[] => {
    if (effect.kind !== "file.write" && effect.kind !== "file.delete") return [];
    const move = moves.get(effect);
    if (effect === move?.from) return [moveContent(effect.path, move.to.path)];
    const { before: old } = move?.from ?? effect;
    if (move && old?.equals(move.to.after)) return [];
    const before = old && asUtf8(old);
    const after = effect.kind === "file.write" ? asUtf8(effect.after) : undefined;
    if (before?.includes(0) || after?.includes(0)) return [textContent(`${effect.path} is binary.`)];
    return [{ type: "diff", path: effect.path, oldText: before?.toString() ?? null, newText: after?.toString() ?? "" }];
  });
}

/** The log keeps only the changed places, so each is a diff of its own. */
export function hunkDiffs(effects: EffectRecord[], root: string): ToolCallContent[] {
  return effects.flatMap((effect) => {
    if (!("diff" in effect)) return [];
    if (effect.movedTo) return [moveContent(effect.path, effect.movedTo)];
    return effect.diff
      .split(/^@@.*\n/m)
      .slice(1)
      .map((hunk): ToolCallContent => ({
        type: "diff",
        path: resolve(root, effect.path),
        oldText: effect.isNew && !effect.movedFrom ? null : sideOf(hunk, "-"),
        newText: sideOf(hunk, "+"),
      }));
  });
}

function sideOf(hunk: string, mark: "-" | "+"): string {
  const lines = hunk.split("\n");
  return lines
    .flatMap((line, index) =>
      line[0] === " " || line[0] === mark ? [line.slice(1) + (lines[index + 1]?.[0] === "\\" ? "" : "\n")] : [],
    )
    .join("");
}

export function inputOf(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return json;
  }
}
