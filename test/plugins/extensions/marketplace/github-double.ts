// GitHub's API, its raw host and SkillsMP on loopback, serving a real git repository, by default as o/r.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

export async function gitHubDouble(source, options = {}) {
  const {
    repository = "o/r",
    skill = { name: "pdf", description: "Fills forms." },
    // More search results, as descriptions by name.
    listedOnly = {},
    pages = 2,
    onEnd = onTestFinished,
  } = options;
  const git = (...args) => execFileSync("git", args, { cwd: source.root, stdio: ["ignore", "pipe", "ignore"] });
  const lines = (...args) =>
    git(...args)
      .toString()
      .split("\n")
      .filter(Boolean);
  const state = { requests: [], intercept: undefined, truncated: [] };
  const entry = (line) => {
    const [, mode, type, sha, size, path] = /^(\d+) (\w+) (\w+) +(\S+)\t(.*)/.exec(line);
    return { mode, type, sha, path, size: Number(size) || undefined };
  };
  const routes = [
    [/^\/repos\/REPOSITORY$/, () => ({ default_branch: "main" })],
    [/^\/repos\/REPOSITORY\/commits\/(.+)/, ([ref]) => Buffer.from(lines("rev-parse", "--verify", ref)[0])],
    [
      /^\/repos\/REPOSITORY\/git\/matching-refs\/(.+)/,
      ([prefix]) =>
        lines("for-each-ref", "--format=%(refname)")
          .filter((ref) => ref.startsWith(`refs/${prefix}`))
          .map((ref) => ({ ref })),
    ],
    [
      /^\/repos\/REPOSITORY\/git\/trees\/(.+)/,
      ([sha], query) =>
        query.has("recursive") && state.truncated.includes(sha)
          ? { truncated: true, tree: [] }
          : {
              truncated: false,
              tree: lines("ls-tree", "-l", ...(query.has("recursive") ? ["-r", "-t"] : []), sha).map(entry),
            },
    ],
    [/^\/raw\/REPOSITORY\/(\w+)\/(.+)/, ([sha, path]) => git("cat-file", "blob", `${sha}:${path}`)],
    [
      /^\/api\/v1\/skills\/search$/,
      (_, query) => ({
        success: true,
        data: {
          skills: Object.entries({ [skill.name]: skill.description, ...listedOnly }).map(([name, description]) => ({
            name,
            author: repository.split("/")[0],
            description,
            stars: 7,
            updatedAt: "1700000000",
            githubUrl: `https://github.com/${repository}/tree/main/skills/${name}`,
            skillUrl: `https://skillsmp.com/skills/${repository.replace("/", "-")}-skills-${name}-skill-md`,
          })),
          pagination: { page: Number(query.get("page")), hasNext: Number(query.get("page")) < pages },
        },
      }),
    ],
  ];
  const server = createServer((req, res) => {
    const url = new URL(req.url, "http://127.0.0.1");
    const path = url.pathname.replace(`/${repository}`, "/REPOSITORY");
    state.requests.push({ url: req.url, authorization: req.headers.authorization });
    if (state.intercept?.(req, res)) return;
    try {
      const [pattern, answer] = routes.find(([each]) => each.test(path));
      const value = answer(pattern.exec(decodeURIComponent(path)).slice(1), url.searchParams);
      res.end(Buffer.isBuffer(value) ? value : JSON.stringify(value));
    } catch {
      res.writeHead(404).end('{"message":"Not Found"}');
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onEnd(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(state, { settings: { githubApiUrl: url, githubRawUrl: `${url}/raw`, skillsmpUrl: url } });
}
