import { isAbsolute, relative, sep } from "node:path";
import { contentHash } from "#kernel/api";
import { type DeclaredMove, declaredMoves } from "#kernel/contracts/moves";
import type { Effect, EffectRecord, PreparedCall } from "#kernel/contracts/tools";

const NOTHING = Buffer.alloc(0);
const NO_DIFF = { diff: "", added: 0, removed: 0 };

type Filter = (text: string) => string;

function shownPath(path: string, root: string): string {
  const inside = relative(root, path);
  return inside.split(sep)[0] === ".." || isAbsolute(inside) ? path : inside.replaceAll(sep, "/") || ".";
}

/** `filter` keeps secrets in a file's other lines out of the log. */
export function recordEffects(effects: Effect[], root: string, filter: Filter): Promise<EffectRecord[]> {
  const moves = declaredMoves(effects);
  return Promise.all(effects.map((effect) => recordEffect(effect, moves.get(effect), root, filter)));
}

async function recordEffect(
  effect: Effect,
  move: DeclaredMove | undefined,
  root: string,
  filter: Filter,
): Promise<EffectRecord> {
  if (effect.kind === "file.read") return { ...effect, path: shownPath(effect.path, root) };
  if (effect.kind !== "file.write" && effect.kind !== "file.delete") return effect;
  const file = { kind: effect.kind, path: shownPath(effect.path, root) };
  if (effect === move?.from) return { ...file, ...NO_DIFF, movedTo: shownPath(move.to.path, root) };
  const { unifiedDiff } = await import("./unified-diff.ts");
  const shown = effect.kind === "file.write" ? effect.shownAs?.map((text) => Buffer.from(text)) : undefined;
  const before = shown?.[0] ?? (move?.from ?? effect).before ?? NOTHING;
  const after = shown?.[1] ?? (effect.kind === "file.write" ? effect.after : NOTHING);
  const { diff, added, removed } = move && before.equals(after) ? NO_DIFF : unifiedDiff(before, after, filter);
  const isNew = effect.kind === "file.write" && !effect.before ? true : undefined;
  return { ...file, diff, added, removed, isNew, movedFrom: move && shownPath(move.from.path, root) };
}

export function fingerprintOf({ tool, input, effects, access }: PreparedCall): string {
  const parts = effects.flatMap((effect) =>
    Object.values(effect).map((value: unknown) => (Buffer.isBuffer(value) ? value : String(value))),
  );
  return contentHash(tool, JSON.stringify(input), ...parts, ...(access ? [JSON.stringify(access.all)] : []));
}
