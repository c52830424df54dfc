import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { holds, messageOf, recordOf } from "#kernel/api";
import type { CodeIndex, IndexHit, IndexInfo, IndexQuery, SymbolHit } from "#kernel/contracts/code-index";
import { OPEN_CLASSES, PATHS, type Paths } from "#kernel/contracts/files";
import type { Host, Workspace } from "#kernel/contracts/kernel";
import type { Problem } from "#kernel/contracts/problems";
import type { Embeddings } from "./embeddings.ts";
import { type ExactHit, exactHits } from "./exact-names.ts";
import { languageOf } from "./file-kinds.ts";
import { counted, overviewOf } from "./overview.ts";
import { bestFirst, rank, rankByPath, type Ranked } from "./ranking.ts";
import { type Activity, storedActivity } from "./recency.ts";
import { Store } from "./store/store.ts";
import { findSymbols, matchingSymbols } from "./symbol-search.ts";
import type { IndexUpdater } from "./index-updater.ts";
import { strongMatches, withoutSmallTalk } from "./weak-hints.ts";
import { stemsIn } from "./words.ts";

const MAX_QUERY_CHARS = 4000;
const MAX_QUERY_STEMS = 48;
const AFTER_RUN_MS = 500;
/** For changes that are made outside a run, such as a checkout. */
const WHILE_IDLE_MS = 5 * 60_000;

type IndexProblem = Pick<Problem, "message" | "actions">;

/** Answers from the stored segments, in this process. Nothing is started until something asks for a refresh. */
export class WorkspaceIndex implements CodeIndex {
  /** Why the last refresh failed, or why semantic search is not working. */
  private readonly problems: { refresh?: IndexProblem; embeddings?: IndexProblem } = {};
  private readonly closing = new AbortController();
  private activity?: Activity;
  private updater?: IndexUpdater;
  private embeddings?: Embeddings;
  private embedding: Promise<unknown> = Promise.resolve();
  private timer?: NodeJS.Timeout;

  static async open(host: Host, workspace: Workspace, folder: string): Promise<WorkspaceIndex> {
    return new WorkspaceIndex(host, workspace, await workspace.get(PATHS), new Store(folder));
  }

  private constructor(
    readonly host: Host,
    private readonly workspace: Workspace,
    private readonly paths: Paths,
    private readonly store: Store,
  ) {}

  get problem(): IndexProblem | undefined {
    return this.problems.refresh ?? this.problems.embeddings;
  }

  async info(): Promise<IndexInfo> {
    const embeddings = await this.openEmbeddings();
    const unread = this.unread();
    const overview = overviewOf(this.store, unread);
    const files = this.store.files.size + unread.length;
    const state = this.problems.refresh ? "failed" : unread.length ? "paths" : files ? "ready" : "empty";
    const size = `${counted(files, "file")}, ${counted(overview.symbols, "symbol")}`;
    const summaries = { failed: "failed", empty: "empty", paths: `${size} so far`, ready: size };
    return {
      state,
      summary: `Index: ${summaries[state]}`,
      files,
      pending: unread.length,
      leftOut: this.updater?.leftOut ?? 0,
      ...overview,
      embeddings: embeddings && { model: embeddings.model, files: embeddings.size },
      problem: this.problem?.message,
      actions: this.problem?.actions,
    };
  }

  async keepFresh(): Promise<boolean> {
    // A home folder, or one above it, is not a project.
    if (holds(this.workspace.root, this.host.env.HOME ?? homedir())) return false;
    if (!this.timer) this.refreshIn(0);
    return true;
  }

  /** Files may have changed. */
  touch(): void {
    if (this.timer) this.refreshIn(AFTER_RUN_MS);
  }

  async search(query: string, options: IndexQuery = {}): Promise<IndexHit[]> {
    await this.waitForRefresh(options);
    const text = query.slice(0, MAX_QUERY_CHARS);
    const stems = stemsIn(text).slice(0, MAX_QUERY_STEMS);
    const byPath = rankByPath(stems, this.unread());
    const byText = rank(stems, this.store, (this.activity ??= storedActivity(this.store.folder)));
    const byWords = [...byText, ...byPath].sort(bestFirst);
    const best = this.firstAllowed(options.local ? byWords : await this.blend(text, byWords, options), options);
    return best.map(({ path, score }) => {
      const file = this.store.files.get(path);
      const symbols = file ? matchingSymbols(stems, file) : [];
      return { path, language: languageOf(path), score: Number((score / best[0]!.score).toFixed(3)), symbols };
    });
  }

  /** What to suggest with a message: the files that have a name from it, then those that match its words well. */
  async hints(message: string, limit: number): Promise<{ exact: ExactHit[]; related: IndexHit[] }> {
    const text = message.slice(0, MAX_QUERY_CHARS);
    const words = withoutSmallTalk(text);
    const found = await this.search(words, { limit, local: true });
    const isStrong = strongMatches(stemsIn(words).slice(0, MAX_QUERY_STEMS), this.store);
    return {
      exact: this.firstAllowed(exactHits(text, this.store), { limit }),
      related: found.filter(({ path }) => isStrong(path)),
    };
  }

  async symbols(query: string, options: IndexQuery = {}): Promise<SymbolHit[]> {
    await this.waitForRefresh(options);
    this.store.sync();
    return this.firstAllowed(findSymbols(query, this.store), options);
  }

  async refresh(paths?: string[]): Promise<void> {
    await this.update((updater) => (paths ? updater.updatePaths(paths) : updater.updateAll()));
    await this.embedding;
  }

  async rebuild(): Promise<void> {
    await this.embedding;
    await this.update(async (updater) => {
      await updater.rebuild();
      this.embeddings = undefined;
    });
    await this.embedding;
  }

  /** The listener is called once the files are listed, and again as more are read. */
  async onProgress(listener: () => void): Promise<() => void> {
    return (await this.openUpdater()).progress.add(listener);
  }

  /** Waits for a refresh, though no longer than `waitMs`. The refresh continues after that, and after the signal. */
  async waitForRefresh({ waitMs = 0, signal }: IndexQuery): Promise<void> {
    if (!waitMs) return;
    signal?.throwIfAborted();
    let stop = (): void => undefined;
    const stopped = new Promise<void>((resolve) => (stop = resolve));
    const timer = Number.isFinite(waitMs) ? setTimeout(stop, waitMs) : undefined;
    signal?.addEventListener("abort", stop);
    try {
      await Promise.race([this.update((updater) => updater.updateAll()), stopped]);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
    }
    signal?.throwIfAborted();
  }

  /** The files that are listed and not yet read. */
  unread(): string[] {
    this.store.sync();
    return this.updater?.listed.filter((path) => !this.store.files.has(path)) ?? [];
  }

  async dispose(): Promise<void> {
    this.closing.abort();
    clearTimeout(this.timer);
    await Promise.all([this.updater?.stop(), this.embedding]);
    this.store.close();
  }

  private refreshIn(delayMs: number): void {
    if (this.closing.signal.aborted) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.refreshIn(WHILE_IDLE_MS);
      // `info` reports a failure.
      this.refresh().catch(() => undefined);
    }, delayMs).unref();
  }

  /** Settles when the files are read. Their embeddings follow. */
  private async update(job: (updater: IndexUpdater) => Promise<void>): Promise<void> {
    try {
      await job(await this.openUpdater());
      this.problems.refresh = this.activity = undefined;
    } catch (error) {
      this.problems.refresh = { message: messageOf(error), actions: recordOf(error).actions };
      throw error;
    }
    this.embedding = this.embedding.then(() =>
      this.withEmbeddings((embeddings) => embeddings.update(this.closing.signal)),
    );
  }

  private async blend(
    query: string,
    byWords: Ranked[],
    { signal = this.closing.signal }: IndexQuery,
  ): Promise<Ranked[]> {
    const { embeddings: before } = this.problems;
    const blended = await this.withEmbeddings((embeddings) => embeddings.blend(query, byWords, signal));
    this.problems.embeddings ??= before;
    return blended ?? byWords;
  }

  /** The index works without them, so their failure is only noted. */
  private async withEmbeddings<Result>(work: (embeddings: Embeddings) => Promise<Result>): Promise<Result | undefined> {
    try {
      this.problems.embeddings = undefined;
      const embeddings = await this.openEmbeddings();
      return embeddings && (await work(embeddings));
    } catch (error) {
      this.problems.embeddings = {
        message: `Semantic search is not working: ${messageOf(error)}`,
        actions: recordOf(error).actions,
      };
      return undefined;
    }
  }

  private async openEmbeddings(): Promise<Embeddings | undefined> {
    const model = this.workspace.settings.get("embeddingModel")?.trim();
    if (!model) return undefined;
    const code = await import("./embeddings.ts");
    if (this.embeddings?.model !== model) this.embeddings = new code.Embeddings(model, this.workspace, this.store);
    return this.embeddings;
  }

  private async openUpdater(): Promise<IndexUpdater> {
    const code = await import("./index-updater.ts");
    return (this.updater ??= new code.IndexUpdater(this.host, this.workspace, this.store, this.closing.signal));
  }

  /** The store may be older than a deletion or an ignore rule, so each answer is checked as it is given. */
  private firstAllowed<Hit extends { path: string }>(hits: Hit[], { limit = 10 }: IndexQuery): Hit[] {
    const open: Hit[] = [];
    for (const hit of hits) {
      if (open.length >= limit) break;
      const found = this.paths.classify(hit.path);
      if (OPEN_CLASSES.includes(found.class) && existsSync(found.absolute)) open.push(hit);
    }
    return open;
  }
}
