import { mkdirSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { contentHash, replaceFile, SleepyError } from "#kernel/api";
import { OPEN_CLASSES, PATHS } from "#kernel/contracts/files";
import type { Workspace } from "#kernel/contracts/kernel";
import { MODELS } from "#kernel/contracts/models";
import { REDACTION } from "#kernel/contracts/redaction";
import { REBUILD_ACTION } from "./actions.ts";
import { languageOf } from "./file-kinds.ts";
import { bestFirst, type Ranked } from "./ranking.ts";
import { decode } from "./reading/decode.ts";
import { outlineIn, type Store, type StoredFile } from "./store/store.ts";

const MAX_FILES = 20_000;
const BATCH = 32;
const MAX_CHARS = 1500;
const BATCH_MS = 120_000;
const QUERY_MS = 5000;
const SAVE_EVERY_MS = 15_000;
const NEAREST = 50;
/** Reciprocal rank fusion needs no common scale. The smaller this is, the more the first places count. */
const FUSION_OFFSET = 10;

/** A byte for each dimension, with the factor that brings the vector's length to 1. */
interface Vector {
  values: Int8Array;
  scale: number;
}

function quantise(numbers: number[]): Vector {
  const largest = Math.max(...numbers.map(Math.abs)) || 1;
  const values = Int8Array.from(numbers, (each) => Math.round((each / largest) * 127));
  return { values, scale: 1 / (Math.hypot(...values) || 1) };
}

function cosine(one: Vector, other: Vector): number {
  let sum = 0;
  for (let at = 0; at < one.values.length; at++) sum += one.values[at]! * other.values[at]!;
  return sum * one.scale * other.scale;
}

/** One vector for each file, from the user's embedding model. */
export class Embeddings {
  private readonly path: string;
  private readonly vectors: Map<string, Vector & { stamp: number }>;

  constructor(
    readonly model: string,
    private readonly workspace: Workspace,
    private readonly store: Store,
  ) {
    this.path = join(store.folder, `vectors-1-${contentHash(model)}`);
    try {
      this.vectors = new Map(deserialize(readFileSync(this.path)) as typeof this.vectors);
    } catch {
      this.vectors = new Map();
    }
  }

  get size(): number {
    return this.vectors.size;
  }

  async update(signal: AbortSignal): Promise<void> {
    const wanted = [...this.store.files.values()]
      .filter(({ entry }) => entry.words && (languageOf(entry.path) || /\.(?:md|rst|adoc)$/i.test(entry.path)))
      .slice(0, MAX_FILES);
    const stamps = new Map(wanted.map(({ entry }) => [entry.path, entry.stamp]));
    const outdated = [...this.vectors].filter(([path, { stamp }]) => stamps.get(path) !== stamp);
    for (const [path] of outdated) this.vectors.delete(path);
    const missing = [...stamps.keys()].filter((path) => !this.vectors.has(path));
    let savedAt = Date.now();
    try {
      for (let at = 0; at < missing.length; at += BATCH) {
        const files = missing.slice(at, at + BATCH).flatMap((path) => this.store.files.get(path) ?? []);
        const texts = await Promise.all(files.map((file) => this.textOf(file)));
        const vectors = await this.embed(texts, AbortSignal.any([signal, AbortSignal.timeout(BATCH_MS)]));
        files.forEach(({ entry: { path, stamp } }, each) => this.vectors.set(path, { ...vectors[each]!, stamp }));
        if (Date.now() - savedAt < SAVE_EVERY_MS) continue;
        await this.save();
        savedAt = Date.now();
      }
    } finally {
      if (outdated.length || missing.length) await this.save();
    }
  }

  /** Merges the files nearest in meaning into a ranking by words. */
  async blend(query: string, byWords: Ranked[], signal: AbortSignal): Promise<Ranked[]> {
    if (!this.size) return byWords;
    const [asked] = await this.embed([query], AbortSignal.any([signal, AbortSignal.timeout(QUERY_MS)]));
    const nearest = Array.from(this.vectors, ([path, vector]) => ({ path, score: cosine(asked!, vector) }))
      .filter(({ score }) => score > 0)
      .sort(bestFirst)
      .slice(0, NEAREST);
    const fused = new Map<string, number>();
    for (const ranking of [byWords, nearest])
      ranking.forEach(({ path }, place) => fused.set(path, (fused.get(path) ?? 0) + 1 / (FUSION_OFFSET + place)));
    return Array.from(fused, ([path, score]) => ({ path, score })).sort(bestFirst);
  }

  private async textOf(file: StoredFile): Promise<string> {
    const names = outlineIn(file).symbols.map(({ name }) => name);
    const found = (await this.workspace.get(PATHS)).classify(file.entry.path);
    const content = OPEN_CLASSES.includes(found.class)
      ? await readFile(found.absolute).catch(() => undefined)
      : undefined;
    const text = content && decode(content);
    return text ? `${found.relative}\n${names.join(" ").slice(0, MAX_CHARS / 2)}\n${text}` : "(empty)";
  }

  private async embed(texts: string[], signal: AbortSignal): Promise<Vector[]> {
    const model = await (await this.workspace.get(MODELS)).open(this.model);
    if (!model.embed)
      throw new SleepyError({
        code: "config.no-embeddings",
        problem: `${model.name} is not on an OpenAI-compatible endpoint.`,
        next: "Set embeddingModel to ENDPOINT/MODEL.",
      });
    const cleared = await this.withoutSecrets(texts);
    const vectors = (await model.embed(cleared, signal)).map(quantise);
    const [first = vectors[0]] = this.vectors.values();
    if (vectors.every(({ values }) => values.length === first?.values.length)) return vectors;
    throw new SleepyError({
      code: "index.other-vectors",
      problem: `${model.name} now returns vectors of a different length.`,
      next: "Rebuild the index.",
      actions: [REBUILD_ACTION],
    });
  }

  /** Truncates after redacting, so that no secret is cut in half and missed. */
  private async withoutSecrets(texts: string[]): Promise<string[]> {
    const scope = await this.workspace.openRun();
    try {
      const redaction = await scope.find(REDACTION);
      redaction?.scan?.();
      return texts.map((text) => {
        const filter = redaction?.stream();
        const whole = filter ? Buffer.concat([filter.push(Buffer.from(text)), filter.end()]).toString() : text;
        return whole.slice(0, MAX_CHARS).replace(/[\ud800-\udbff]$/, "");
      });
    } finally {
      await scope.dispose();
    }
  }

  private async save(): Promise<void> {
    mkdirSync(this.store.folder, { recursive: true });
    replaceFile(this.path, serialize(this.vectors), { flush: true });
  }
}
