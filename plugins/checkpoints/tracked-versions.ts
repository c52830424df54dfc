// A tracked file that was clean before a command has no copy. If the command changes it, git still has its blob.
import type { FileVersion } from "#kernel/contracts/changes";
import type { Baseline, Baselines } from "./baseline.ts";
import { MAX_LOOK_BYTES, OVER_BUDGET, type Seen, tooLarge } from "./look.ts";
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

/** Git stores LF for a file that is checked out with CRLF. Its size on disk tells which it had. */
function asOnDisk(blob: Buffer, size: number): Buffer {
  if (blob.length === size) return blob;
  const converted = Buffer.from(blob.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1");
  return Math.abs(converted.length - size) < Math.abs(blob.length - size) ? converted : blob;
}

/** Git keeps only whether a file may be run. */
function modeOf(entry: IndexEntry, now: FileVersion | undefined, { hasModes }: Baseline): number | undefined {
  if (!HAS_MODES || !hasModes) return now?.mode;
  const present = now?.mode ?? 0o644;
  const wasProgram = entry.mode === "100755";
  if (wasProgram === Boolean(present & 0o100)) return present;
  return wasProgram ? present | ((present & 0o444) >> 2) : present & 0o666;
}

/** What those of `files` that the baseline tracks held in it. */
export async function trackedVersions(
  { store, baselines, maxFileBytes }: { store: Store; baselines: Baselines; maxFileBytes: number },
  baseline: Baseline,
  files: Seen[],
): Promise<Seen[]> {
  if (!baseline.objects || !files.length) return [];
  const wanted = new Map(files.map((file) => [file.path.slice(baseline.prefix.length), file]));
  const named = files.length > MAX_NAMED_PATHS ? [] : [...wanted.keys()].map((path) => `:(literal)${path}`);
  const { text } = await baselines.ask(baseline, ["ls-files", "-z", "--stage", "--debug", "--", ...named]);
  const entries = [...text.matchAll(ENTRY)]
    .map(([, mode = "", id = "", path = "", size]) => ({ mode, id, path, size: Number(size) }))
    .filter(({ path, mode }) => wanted.has(path) && mode !== "160000");

  const seen = ({ path }: IndexEntry, rest: Partial<Seen>): Seen => ({
    path: baseline.prefix + path,
    signature: "tracked",
    ...rest,
  });
  const versions: Seen[] = [];
  let bytes = 0;
  const fetched = entries.filter((entry) => {
    const skipped =
      entry.size > maxFileBytes ? tooLarge(maxFileBytes) : (bytes += entry.size) > MAX_LOOK_BYTES && OVER_BUDGET;
    if (skipped) versions.push(seen(entry, { skipped }));
    return !skipped;
  });
  if (!fetched.length) return versions;
  const { bytes: batch } = await baselines.ask(
    baseline,
    ["cat-file", "--batch"],
    fetched.map(({ id }) => `${id}\n`).join(""),
  );
  let at = 0;
  for (const entry of fetched) {
    const start = batch.indexOf("\n", at) + 1;
    const [, kind, size] = batch.toString("latin1", at, start - 1).split(" ");
    at = kind === "blob" ? start + Number(size) + 1 : start;
    if (kind !== "blob") {
      versions.push(seen(entry, { skipped: "git no longer has its content" }));
      continue;
    }
    const hash = store.put(asOnDisk(batch.subarray(start, at - 1), entry.size));
    const link = entry.mode === "120000" && (HAS_MODES || wanted.get(entry.path)?.version?.link);
    versions.push(
      seen(entry, {
        version: link ? { hash, link } : { hash, mode: modeOf(entry, wanted.get(entry.path)?.version, baseline) },
      }),
    );
  }
  return versions;
}
