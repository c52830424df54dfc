import { SleepyError } from "#kernel/api";
import type { Settings } from "#kernel/contracts/settings";
import type { GitHubAddress } from "./address.ts";
import { download, downloadJson, type Service } from "./download.ts";
import { type Entry, kindOfMode, type Tree } from "./tree.ts";

interface Listing {
  truncated: boolean;
  tree: { path: string; mode: string; type: string; sha: string; size?: number }[];
}

const encode = (path: string): string => path.split("/").map(encodeURIComponent).join("/");

/** All that GitHub's API is asked about a folder. Its files come from another host, which has no such low rate limit. */
export interface GitHubFolder extends Pick<Tree, "source" | "name" | "entries"> {
  repo: string;
  commit: string;
  below: string[];
}

export async function gitHubFolder(
  { repo, steps, hasRef }: GitHubAddress,
  service: Service,
  settings: Settings,
  pinned?: string,
): Promise<GitHubFolder> {
  const api = `${settings.get("githubApiUrl").replace(/\/$/, "")}/repos/${repo}`;
  const ref = hasRef
    ? await refIn(steps, api, service)
    : (await downloadJson<{ default_branch: string }>(api, service)).default_branch;
  const below = hasRef ? steps.slice(ref.split("/").length) : steps;
  // Everything is read at one commit, so that what was previewed is what is installed.
  const answer =
    pinned ?? (await download(`${api}/commits/${encode(ref)}`, service, "application/vnd.github.sha")).toString();
  const commit = /[\da-f]{40}/.exec(answer)?.[0] ?? answer.trim();
  return {
    source: hasRef
      ? `https://github.com/${repo}/tree/${encode(steps.join("/"))}`
      : [`https://github.com/${repo}`, ...(steps.length ? ["tree", encode(ref), encode(steps.join("/"))] : [])].join(
          "/",
        ),
    name: below.at(-1) ?? repo.replace(/.*\//, ""),
    repo,
    commit,
    below,
    entries: await entriesUnder(below, commit, (sha, query) =>
      downloadJson<Listing>(`${api}/git/trees/${sha}${query}`, service),
    ),
  };
}

export function treeOfFolder({ repo, below, ...tree }: GitHubFolder, service: Service, settings: Settings): Tree {
  const raw = `${settings.get("githubRawUrl").replace(/\/$/, "")}/${repo}/${tree.commit}`;
  return { ...tree, read: ({ path }) => download(`${raw}/${encode([...below, path].join("/"))}`, service, "*/*") };
}

/** The longest branch or tag that the steps start with, else the first step as a commit. */
async function refIn(steps: string[], api: string, service: Service): Promise<string> {
  const [first = ""] = steps;
  if (steps.length === 1 || /^[\da-f]{40}$/.test(first)) return first;
  for (const kind of ["heads", "tags"]) {
    const refs = await downloadJson<{ ref: string }[]>(`${api}/git/matching-refs/${kind}/${encode(first)}`, service);
    const matching = refs
      .map(({ ref }) => ref.slice(`refs/${kind}/`.length))
      .filter((name) => `${steps.join("/")}/`.startsWith(`${name}/`));
    const [longest] = matching.sort((a, b) => b.length - a.length);
    if (longest) return longest;
  }
  return first;
}

async function entriesUnder(
  below: string[],
  sha: string,
  list: (sha: string, query: string) => Promise<Listing>,
): Promise<Entry[]> {
  const { tree, truncated } = await list(sha, "?recursive=1");
  const prefix = below.map((step) => `${step}/`).join("");
  if (!truncated)
    return tree
      .filter(({ path, type }) => type !== "tree" && path.startsWith(prefix))
      .map(({ path, mode, size = 0 }) => ({ path: path.slice(prefix.length), kind: kindOfMode(mode), size }));
  if (!below.length)
    throw new SleepyError({
      code: "marketplace.too-large",
      problem: "The repository is too large for GitHub to list.",
      next: "Link to the folder of the skill or plugin.",
    });
  const next = (await list(sha, "")).tree.find(({ path }) => path === below[0]);
  return next ? entriesUnder(below.slice(1), next.sha, list) : [];
}
