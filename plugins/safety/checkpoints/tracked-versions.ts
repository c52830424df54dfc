// A tracked file that was clean before a command has no copy. If the command changes it, git still has its blob.
import { contentHash } from "#kernel/api";
import type { FileChange, FileVersion } from "#kernel/contracts/changes";
import { GIT } from "#kernel/contracts/git";
import type { Baseline, Baselines } from "./baseline.ts";
import { MAX_SNAPSHOT_BYTES, OVER_BUDGET, type FileState, tooLarge } from "./snapshot.ts";
import { HAS_MODES, type Store } from "./store.ts";

const MAX_NAMED_PATHS = 50;
const ENTRY = /(\d{6}) (\w+) 0\t([^\0]+)\0[^]*?size: (\d+)/g;

interface IndexEntry {
  mode: string;
  id: string;
  path: string;
  /** On disk, when git last saw it. */
  size: number;
}

export const withCrlf = (blob: Buffer): Buffer =>
  Buffer.from(blob.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1");

/** Git stores LF for a file that is checked out with CRLF. Its size on disk tells which it had. */
function asOnDisk(blob: Buffer, size: number): Buffer {
  if (blob.length === size) return blob;
  const converted = withCrlf(blob);
  return Math.abs(converted.length - size) < Math.abs(blob.length - size) ? converted : blob;
}

/** Git keeps only whether a file is executable. */
function guessMode(entry: IndexEntry, now: FileVersion | undefined, { hasModes }: Baseline): number | undefined {
  if (!HAS_MODES || !hasModes) return now?.mode;
  const present = now?.mode ?? 0o644;
  const wasProgram = entry.mode === "100755";
  if (wasProgram === Boolean(present & 0o100)) return present;
  return wasProgram ? present | ((present & 0o444) >> 2) : present & 0o644;
}

/** The answers of `git cat-file --batch`, in order. Undefined for each that is not a blob. */
export function* blobsIn(batch: Buffer): Generator<Buffer | undefined, undefined> {
  for (let at = 0; at < batch.length;) {
    const start = batch.indexOf("\n", at) + 1;
    const [, kind, size] = /^\w+ (\w+) (\d+)$/.exec(batch.toString("latin1", at, start - 1)) ?? [];
    at = size ? start + Number(size) + 1 : start;
    yield kind === "blob" ? batch.subarray(start, at - 1) : undefined;
  }
}

/** Recovers old versions whose copies are damaged or deleted, if the index or HEAD has the same content. */
export async function recoverFromGit(store: Store, changes: FileChange[]): Promise<void> {
  const missing = changes.filter(({ path, before }) => before && !path.includes("\n") && !store.get(before.hash));
  if (!missing.length) return;
  const wanted = new Set(missing.map(({ before }) => before?.hash));
  const input = missing.map(({ path }) => `:0:./${path}\nHEAD:./${path}\n`).join("");
  try {
    const { bytes } = await (await store.workspace.get(GIT)).read(["cat-file", "--batch"], { input });
    for (const blob of blobsIn(bytes)) if (blob && wanted.has(contentHash(blob))) store.put(blob);
  } catch {
    // There may be no repository. Undo then reports the files that it has no copy of.
  }
}

/** The baseline's version of each of `files` that it tracks. */
export async function trackedVersions(
  { store, baselines, maxFileBytes }: { store: Store; baselines: Baselines; maxFileBytes: number },
  baseline: Baseline,
  files: FileState[],
  modeOf: (path: string) => number | undefined,
): Promise<FileState[]> {
  if (!baseline.objects || !files.length) return [];
  const wanted = new Map(files.map((file) => [file.path.slice(baseline.prefix.length), file]));
  const named = files.length > MAX_NAMED_PATHS ? [] : [...wanted.keys()].map((path) => `:(literal)${path}`);
  const { text } = await baselines.runGit(baseline, ["ls-files", "-z", "--stage", "--debug", "--", ...named]);
  const entries = [...text.matchAll(ENTRY)]
    .map(([, mode = "", id = "", path = "", size]) => ({ mode, id, path, size: Number(size) }))
    .filter(({ path, mode }) => wanted.has(path) && mode !== "160000");

  const seen = ({ path, size }: IndexEntry, rest: Partial<FileState>): FileState => ({
    path: baseline.prefix + path,
    size,
    signature: "tracked",
    ...rest,
  });
  const versions: FileState[] = [];
  let bytes = 0;
  const fetched = entries.filter((entry) => {
    const skipped =
      entry.size > maxFileBytes ? tooLarge(maxFileBytes) : (bytes += entry.size) > MAX_SNAPSHOT_BYTES && OVER_BUDGET;
    if (skipped) versions.push(seen(entry, { skipped }));
    return !skipped;
  });
  if (!fetched.length) return versions;
  const { bytes: batch } = await baselines.runGit(
    baseline,
    ["cat-file", "--batch"],
    fetched.map(({ id }) => `${id}\n`).join(""),
  );
  const blobs = blobsIn(batch);
  for (const entry of fetched) {
    const { value: blob } = blobs.next();
    if (!blob) {
      versions.push(seen(entry, { skipped: "git no longer has its content" }));
      continue;
    }
    const hash = store.putIfPossible(asOnDisk(blob, entry.size));
    const now = wanted.get(entry.path)?.version;
    const link = entry.mode === "120000" && (HAS_MODES || now?.link);
    const mode = modeOf(baseline.prefix + entry.path) ?? guessMode(entry, now, baseline);
    versions.push(seen(entry, { version: link ? { hash, link } : { hash, mode } }));
  }
  return versions;
}
