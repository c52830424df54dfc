import { isTest, languageOf } from "./file-kinds.ts";
import { importerTerm, keysOfFile, keysOfImport, providerTerm } from "./modules.ts";
import type { Activity } from "./recency.ts";
import { IN_FOLDER, IN_NAME, IN_SYMBOL, MAX_COUNT } from "./store/format.ts";
import { outlineIn, type Store, type StoredFile } from "./store/store.ts";
import { termOf } from "./words.ts";

export interface Ranked {
  path: string;
  score: number;
}

/** docs/using/index.md says where these were tuned. */
const WEIGHTS = {
  saturation: 1.2,
  lengthPenalty: 0.6,
  name: 1.5,
  folder: 1.3,
  symbol: 0.3,
  test: 0.85,
  notCode: 0.85,
  activity: 0.3,
  imports: 0.1,
};
const EDITED_BOOST = 0.15;
const EDITED_HALF_LIFE_SECONDS = 6 * 3600;
const CANDIDATES = 300;
const GRAPH_SEEDS = 5;

export const bestFirst = (one: Ranked, other: Ranked): number =>
  other.score - one.score || (one.path < other.path ? -1 : 1);

/** BM25 over the text, and more for a word in the file's name, its folders or its symbols. */
function scoreWords(stems: string[], store: Store): Map<StoredFile, number> {
  const { saturation, lengthPenalty, name, folder, symbol } = WEIGHTS;
  const scores = new Map<StoredFile, number>();
  const usualLength = store.words / store.files.size || 1;
  for (const stem of stems) {
    const [files, marks]: [StoredFile[], number[]] = [[], []];
    store.each(termOf(stem), (file, mark) => void (files.push(file), marks.push(mark)));
    const rarity = Math.log(1 + (store.files.size - files.length + 0.5) / (files.length + 0.5));
    files.forEach((file, at) => {
      const mark = marks[at]!;
      const count = mark & MAX_COUNT;
      const damping = saturation * (1 - lengthPenalty + (lengthPenalty * file.entry.words) / usualLength);
      const placed = (mark & IN_NAME && name) + (mark & IN_FOLDER && folder) + (mark & IN_SYMBOL && symbol);
      scores.set(file, (scores.get(file) ?? 0) + rarity * ((count * (saturation + 1)) / (count + damping) + placed));
    });
  }
  return scores;
}

function priorOf({ entry: { path, changedAt } }: StoredFile, activity: Activity): number {
  const age = Math.max(0, Date.now() / 1000 - changedAt);
  return (
    (languageOf(path) ? 1 : WEIGHTS.notCode) *
    (isTest(path) ? WEIGHTS.test : 1) *
    (1 + WEIGHTS.activity * Math.log1p(activity.get(path) ?? 0)) *
    (1 + EDITED_BOOST * 0.5 ** (age / EDITED_HALF_LIFE_SECONDS))
  );
}

/** Each of the best files lends some of its score to those that it imports and that import it, less the more they are. */
function importBoosts(seeds: (Ranked & { file: StoredFile })[], store: Store): Map<StoredFile, number> {
  const lent = new Map<StoredFile, number>();
  for (const { path, file, score } of seeds) {
    const imported = outlineIn(file).imports.flatMap((name) => keysOfImport(name, path));
    for (const terms of [imported.map(providerTerm), keysOfFile(path).map(importerTerm)]) {
      const neighbours = new Set<StoredFile>();
      for (const term of new Set(terms)) store.each(term, (each) => each !== file && neighbours.add(each));
      const share = (WEIGHTS.imports * score) / Math.sqrt(neighbours.size);
      for (const each of neighbours) lent.set(each, Math.max(lent.get(each) ?? 0, share));
    }
  }
  return lent;
}

export function rank(stems: string[], store: Store, activity: Activity): Ranked[] {
  const scores = scoreWords(stems, store);
  const least = Float64Array.from(scores.values()).sort().at(-CANDIDATES) ?? 0;
  const candidates: (Ranked & { file: StoredFile })[] = [];
  scores.forEach((score, file) => {
    if (score >= least) candidates.push({ path: file.entry.path, file, score: score * priorOf(file, activity) });
  });
  const lent = importBoosts(candidates.sort(bestFirst).slice(0, GRAPH_SEEDS), store);
  return candidates.map(({ path, file, score }) => ({ path, score: score + (lent.get(file) ?? 0) })).sort(bestFirst);
}

/** For files that have not been read yet. */
export function rankByPath(stems: string[], paths: string[]): Ranked[] {
  // Stemming turns a last y into i. A stem contains nothing that a pattern takes for syntax.
  const patterns = stems.map((stem) => new RegExp(stem.replace(/i$/, "[iy]"), "i"));
  const scores = new Map<string, number>();
  for (const pattern of patterns) {
    const found = paths.filter((path) => pattern.test(path));
    const rarity = Math.log(1 + paths.length / found.length);
    for (const path of found) {
      const weight = pattern.test(path.slice(path.lastIndexOf("/") + 1)) ? WEIGHTS.name : WEIGHTS.folder;
      scores.set(path, (scores.get(path) ?? 1 / path.length) + rarity * weight);
    }
  }
  return Array.from(scores, ([path, score]) => ({ path, score }));
}
