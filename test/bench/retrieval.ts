// How often a commit's subject finds a file that it changed: npm run bench:retrieval -- PATH [COMMITS].
// The index is built at a commit before all those that are asked about, so it has seen none of their changes.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { stemsOfWord, wordsIn } from "../../plugins/tools/index/words.ts";
import { REPO } from "../support/project.ts";

const [source, commits = "500"] = process.argv.slice(2);
if (!source) throw new Error("Give the path of a git repository: npm run bench:retrieval -- PATH [COMMITS]");
const [TOP, MAX_CHANGED, K1, B] = [10, 10, 1.2, 0.75];
const base = fs.mkdtempSync(join(tmpdir(), "sleepycode-bench-"));
const root = join(base, "project");
const git = (...args) => execFileSync("git", ["-C", root, ...args], { encoding: "utf8", maxBuffer: 1 << 28 }).trim();

function bm25(texts, split) {
  const [postings, lengths] = [new Map(), new Map()];
  for (const [path, text] of texts) {
    const terms = split(text);
    lengths.set(path, terms.length);
    for (const term of terms) {
      const counts = postings.get(term) ?? postings.set(term, new Map()).get(term);
      counts.set(path, (counts.get(path) ?? 0) + 1);
    }
  }
  const usual = [...lengths.values()].reduce((sum, each) => sum + each) / lengths.size;
  return (query) => {
    const scores = new Map();
    for (const term of new Set(split(query))) {
      const counts = postings.get(term) ?? new Map();
      const rarity = Math.log(1 + (lengths.size - counts.size + 0.5) / (counts.size + 0.5));
      for (const [path, count] of counts) {
        const weight = (count * (K1 + 1)) / (count + K1 * (1 - B + (B * lengths.get(path)) / usual));
        scores.set(path, (scores.get(path) ?? 0) + rarity * weight);
      }
    }
    return [...scores].sort((one, other) => other[1] - one[1]).map(([path]) => path);
  };
}

execFileSync("git", ["clone", "-q", "--shared", "--no-checkout", resolve(source), root]);
const host = await createRequire(import.meta.url)(join(REPO, "dist/library.cjs")).startSleepyCode({
  env: { PATH: process.env.PATH, HOME: join(base, "user"), SLEEPYCODE_HOME: join(base, "home") },
});
try {
  const head = git("rev-parse", "--short", "HEAD");
  git("checkout", "-q", "--detach", `HEAD~${commits}`);
  const workspace = await host.openWorkspace(root);
  const files = new Set(await (await workspace.get("file-list")).under("."));
  const queries = git("log", "--no-merges", "--no-renames", "--name-only", "--format=%x01%s", `HEAD..${head}`)
    .split("\x01")
    .map((commit) => commit.split("\n").filter(Boolean))
    .filter(({ length }) => length - 1 <= MAX_CHANGED)
    .map(([subject, ...changed]) => ({ subject, changed: changed.filter((path) => files.has(path)) }))
    .filter(({ changed }) => changed.length);
  const texts = [...files]
    .map((path) => [path, fs.readFileSync(join(root, path), "utf8")])
    .filter(([, text]) => !text.includes("\0"));
  const index = await workspace.get("code-index");
  await index.refresh();
  const known = new Map();
  const stemsOf = (word) => known.get(word) ?? known.set(word, stemsOfWord(word)).get(word);
  const rankers = {
    "plain BM25": bm25(texts, (text) => text.toLowerCase().match(/\w+/g) ?? []),
    "BM25 with the index's stems": bm25(texts, (text) => wordsIn(text).flatMap(stemsOf)),
    index: async (query) => (await index.search(query, { limit: TOP })).map(({ path }) => path),
  };
  console.log(`${files.size} files at ${git("rev-parse", "--short", "HEAD")}; ${queries.length} commits up to ${head}`);
  for (const [name, ranker] of Object.entries(rankers)) {
    const places = [];
    for (const { subject, changed } of queries)
      places.push((await ranker(subject)).slice(0, TOP).findIndex((path) => changed.includes(path)) + 1);
    const share = places.filter(Boolean).length / places.length;
    const margin = 1.96 * Math.sqrt((share * (1 - share)) / places.length);
    const first = places.filter((place) => place === 1).length / places.length;
    const percent = (value) => (100 * value).toFixed(1);
    console.log(`${name}: top ten ${percent(share)}% ± ${percent(margin)}, first ${percent(first)}%`);
  }
} finally {
  await host.dispose();
  fs.rmSync(base, { recursive: true, force: true });
}
