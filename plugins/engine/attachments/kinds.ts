import { posix } from "node:path";
import { SleepyError } from "#kernel/api";
import type { AttachmentProvider, Material } from "#kernel/contracts/attachments";
import { FILE_LIST, FILE_VIEWS, PATHS } from "#kernel/contracts/files";
import type { Scope } from "#kernel/contracts/kernel";
import { uncommittedDiff } from "./diff.ts";
import { splitLines } from "./mentions.ts";

const MAX_LISTED = 500;

/** Matches in the name come before those in the folders above it, and short paths before long. */
function best(paths: Iterable<string>, query: string): { value: string; label: string; description: string }[] {
  const wanted = query.toLowerCase();
  const rank = (path: string): number => path.length + (posix.basename(path).toLowerCase().includes(wanted) ? 0 : 1000);
  return [...paths]
    .filter((path) => path.toLowerCase().includes(wanted))
    .map((path) => ({ path, rank: rank(path) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, 50)
    .map(({ path }) => ({ value: path, label: posix.basename(path), description: path }));
}

async function file(value: string, scope: Scope): Promise<Material[]> {
  const { path, first, last } = splitLines(value);
  const found = (await scope.get(PATHS)).admit(path);
  const content = await (await scope.get(FILE_VIEWS)).view(found, scope);
  if (typeof content !== "string") return [{ label: found.relative, image: content }];
  if (!first) return [{ label: found.relative, text: content }];
  const lines = content.split(/\r?\n/).slice(first - 1, last);
  return [{ label: `${found.relative}:${first}-${first + lines.length - 1}`, text: lines.join("\n") }];
}

async function image(value: string, scope: Scope): Promise<Material[]> {
  if (!value.startsWith("data:")) return file(value, scope);
  const content = Buffer.from(value.slice(value.indexOf(",") + 1), "base64");
  const found = (await scope.get(FILE_VIEWS)).imageIn(content, "The pasted image");
  if (found) return [{ label: "Pasted image", image: found }];
  throw new SleepyError({
    code: "usage.not-an-image",
    problem: "The pasted data is not a PNG, JPEG, GIF or WebP image.",
    next: "Convert it, or attach it as a file.",
  });
}

async function folder(value: string, scope: Scope): Promise<Material[]> {
  const found = (await scope.get(PATHS)).admit(value);
  const paths = (await (await scope.get(FILE_LIST)).under(found.relative)).sort();
  const more = paths.length > MAX_LISTED ? [`[${paths.length - MAX_LISTED} more files.]`] : [];
  return [{ label: `${found.relative}/`, text: [...paths.slice(0, MAX_LISTED), ...more].join("\n") }];
}

export const KINDS: Record<"file" | "folder" | "diff" | "image", AttachmentProvider> = {
  file: { resolve: file, suggest: async (query, scope) => best(await (await scope.get(FILE_LIST)).under("."), query) },
  folder: {
    resolve: folder,
    async suggest(query, scope) {
      const folders = new Set<string>();
      for (let path of await (await scope.get(FILE_LIST)).under("."))
        while ((path = posix.dirname(path)) !== "." && !folders.has(path)) folders.add(path);
      return best(folders, query);
    },
  },
  diff: { resolve: async (_, scope, signal) => [{ label: "git diff", text: await uncommittedDiff(scope, signal) }] },
  image: { resolve: image },
};
