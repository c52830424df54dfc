import fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { tempFolder, tempProject, writeFiles } from "../../../support/project.ts";
import { gitHubDouble } from "./github-double.ts";

const BINARY = Buffer.from([0, 0x99, 0xff, 13, 10]);
const skill = (name, body = "Step one.") => `---\nname: ${name}\ndescription: Fills forms.\n---\n${body}\n`;

async function setUp() {
  const source = tempProject(
    {
      "skills/pdf/SKILL.md": skill("pdf"),
      "skills/pdf/run me.sh": "touch ran\n",
      "skills/pdf/a.bin": BINARY,
      "skills/csv-1.0/SKILL.md": skill("../Tables / Charts"),
    },
    { git: true },
  );
  const commit = () => [source.git("add", "."), source.git("commit", "-qm", "Change")];
  fs.chmodSync(source.path("skills/pdf/run me.sh"), 0o755);
  commit();
  const hub = await gitHubDouble(source);
  const project = tempProject({}, { home: { "settings.json": hub.settings } });
  const installed = (path = "") => join(project.home, "skills", path);
  const skills = (...args) => project.run(["skills", ...args]);
  return {
    source,
    commit,
    hub,
    project,
    installed,
    skills,
    text: () => fs.readFileSync(installed("pdf/SKILL.md"), "utf8"),
  };
}

test("every way of naming a skill gives the same package", async () => {
  const { source, project } = await setUp();
  source.git("branch", "feature/x");
  source.git("branch", "featureA");
  const commit = source.git("rev-parse", "HEAD").trim();
  const market = await (await project.open()).workspace.get("marketplace");
  const [{ hash }] = await market.preview(source.path("skills/pdf"));
  for (const [link, skill] of [
    ["o/r", "pdf"],
    ["o/r@pdf"],
    ["o/r/skills/pdf"],
    ["git@github.com:o/r.git", "PDF"],
    ["https://www.github.com/o/r/tree/feature/x/skills/pdf/?tab=readme#top"],
    [` github.com/o/r/blob/${commit}/skills/pdf/SKILL.md`],
    ["https://raw.githubusercontent.com/o/r/refs/heads/main/skills/%70df/SKILL.md"],
    ["https://skillsmp.com/skills/o-r-skills-pdf-skill-md"],
    [`${pathToFileURL(source.root).href}#feature/x`, "pdf"],
  ])
    expect(await market.preview(link, { skill }), link).toMatchObject([{ name: "pdf", hash, commit }]);
});

test("install shows the skill, needs approval, keeps bytes and executable bits, and pins the commit", async () => {
  const { source, hub, project, installed, skills } = await setUp();
  const asked = await skills("install", "o/r@pdf");
  expect([asked.status, fs.existsSync(installed("pdf"))]).toEqual([2, false]);
  expect(asked.stderr).toMatch(
    /Source: https:\/\/github.com\/o\/r[\s\S]*run me\.sh \(10 bytes, executable\)[\s\S]*Step one\./,
  );
  expect(
    (await project.run(["skills", "install", "o/r@pdf", "-y"], { env: { GH_TOKEN: "not-a-real-token" } })).status,
  ).toBe(0);
  expect(hub.requests.at(-1).authorization).toBe("Bearer not-a-real-token");
  expect(fs.readFileSync(installed("pdf/a.bin"))).toEqual(BINARY);
  if (process.platform !== "win32") expect(fs.statSync(installed("pdf/run me.sh")).mode & 0o100).toBe(0o100);
  expect(JSON.parse(fs.readFileSync(installed("pdf/.sleepycode-origin.json"), "utf8"))).toMatchObject({
    version: 1,
    commit: source.git("rev-parse", "HEAD").trim(),
  });
  expect((await skills("list")).stdout).toMatch(/pdf +user/);
  expect((await skills("remove", "write-tests", "-y")).stderr).toMatch(/only reads/);
  await skills("remove", "pdf", "-y");
  expect(fs.readdirSync(installed())).toEqual([]);
});

test("a repository of several lists them, and a name is never a path", async () => {
  const { installed, skills } = await setUp();
  expect((await skills("install", "o/r", "-y")).stderr).toMatch(/contains 2 skills: csv-1\.0, pdf[\s\S]*--skill/);
  await skills("install", "o/r", "--all", "-y");
  expect(fs.readdirSync(installed())).toEqual(["pdf", "tables-charts"]);
});

test("update shows the diff first, and a failed one leaves the old version", async () => {
  const { source, commit, hub, installed, skills, text } = await setUp();
  await skills("install", "https://github.com/o/r/tree/main/skills/pdf", "-y");
  expect((await skills("update")).stdout).toMatch(/pdf: up to date/);
  source.write({ "skills/pdf/SKILL.md": skill("pdf", "Step two.") });
  commit();
  expect((await skills("update", "pdf")).stderr).toMatch(/-Step one\.\n\+Step two\./);
  hub.intercept = (req, res) => req.url.endsWith("a.bin") && res.writeHead(500).end();
  expect([(await skills("update", "pdf", "-y")).status, text()]).toEqual([1, skill("pdf")]);
  hub.intercept = undefined;
  // As a crash between the two moves would leave it.
  fs.renameSync(installed("pdf"), installed(".old-pdf"));
  await skills("update", "-y");
  expect([text(), fs.readdirSync(installed())]).toEqual([skill("pdf", "Step two."), ["pdf"]]);
});

test("a skill of the user's own is never replaced", async () => {
  const { project, skills, text } = await setUp();
  project.writeHome({ "skills/pdf/SKILL.md": "Mine." });
  expect([(await skills("install", "o/r@pdf", "-y")).status, text()]).toEqual([1, "Mine."]);
});

test("nothing is refused after the user has been asked", async () => {
  const { source, project, installed, skills } = await setUp();
  await skills("install", "o/r@pdf", "-y");
  await skills("install", "o/r@csv-1.0", "-y");
  // Another agent's folder, with a record of where the skill came from.
  fs.mkdirSync(join(project.userFolder, ".claude/skills"), { recursive: true });
  fs.renameSync(installed("pdf"), join(project.userFolder, ".claude/skills/pdf"));
  for (const verb of ["remove", "update"]) {
    const { stderr } = await skills(verb, "pdf");
    expect(stderr).toMatch(/only reads[^]*skills disable pdf/);
    expect(stderr).not.toContain("?");
  }
  expect(await skills("update")).toMatchObject({ status: 0, stdout: "../Tables / Charts: up to date\n" });

  project.writeHome({ "skills/pdf/SKILL.md": "Mine." });
  const { stderr } = await skills("install", source.path("skills/pdf"));
  expect([stderr.includes("already contains"), stderr.includes("Install the skill")]).toEqual([true, false]);
  const model = await scriptedModel([
    call("preview_skill", { source: "o/r/skills/pdf" }),
    call("install_skill", { name: "pdf" }),
    say("It is taken."),
  ]);
  await project.run(["-y", "Get a pdf skill"], { model });
  expect(project.events("approval-request")).toEqual([]);
  expect(project.events("tool-result").at(-1).text).toContain("already contains");
});

test("a disabled skill can be updated, enabled and removed, and is not disabled when it comes back", async () => {
  const { source, commit, hub, project, installed, skills } = await setUp();
  const setting = () => JSON.parse(fs.readFileSync(join(project.home, "settings.json"), "utf8")).disabledSkills;
  project.writeHome({ "settings.json": { ...hub.settings, disabledSkills: ["write-t*"] } });
  project.write({ ".sleepycode/settings.json": { disabledSkills: ["pdf", "other"] } });
  expect((await skills("install", "o/r@pdf", "-y")).stdout).toContain("pdf is disabled");
  expect((await skills("enable", "PDF")).stdout).toContain("pdf is enabled. This changed the project's");
  expect(JSON.parse(project.read(".sleepycode/settings.json")).disabledSkills).toEqual(["other"]);
  expect((await skills("enable", "write-task")).stderr).toContain('the pattern "write-t*"');
  await skills("disable", "pdf");
  expect(setting()).toEqual(["write-t*", "pdf"]);
  expect((await skills("list")).stdout).toMatch(/Disabled: .*pdf/);

  source.write({ "skills/pdf/SKILL.md": skill("pdf", "Step two.") });
  commit();
  const market = await (await project.open()).workspace.get("marketplace");
  const update = await market.checkUpdate("pdf");
  fs.writeFileSync(installed("pdf/notes.md"), "Written after the diff was shown.");
  await expect(market.applyUpdate("pdf", update)).rejects.toMatchObject({ code: "marketplace.changed" });
  await market.remove("pdf");
  expect([fs.existsSync(installed("pdf")), setting()]).toEqual([false, ["write-t*"]]);
});

test("a change to the disabled skills keeps the entries that are still needed", async () => {
  const files = { ".sleepycode/skills/deploy/SKILL.md": skill("deploy", "Deploy.") };
  const [project, other] = [tempProject(files), tempFolder()];
  writeFiles(other, files);
  await project.run(["--dir", other, "trust"]);
  project.writeHome({ "settings.json": { disabledSkills: "a" } });
  expect((await project.run(["skills", "disable", "deploy"])).stderr).toContain("settings.json:");
  project.writeHome({ "settings.json": { "sleepycode.disabled_skills": ["a"] } });
  await project.run(["skills", "disable", "deploy"]);
  expect((await project.run(["skills", "remove", "deploy", "-y"])).status).toBe(0);
  const saved = JSON.parse(fs.readFileSync(join(project.home, "settings.json"), "utf8"));
  expect(saved).toEqual({ "sleepycode.disabled_skills": ["a", "deploy"] });
});

test("a second skill with the same name replaces nothing, and does not stop the others", async () => {
  const { source, commit, installed, skills, text } = await setUp();
  source.write({
    "team/pdf/SKILL.md": skill("pdf", "Other steps."),
    "team/plus/SKILL.md": skill("C++"),
    "team/sharp/SKILL.md": skill("C#"),
    "z/sharp/SKILL.md": skill("C#"),
  });
  commit();
  expect((await skills("install", "o/r@pdf", "-y")).stderr).toMatch(/2 skills with the name[^]*skills\/pdf, team\/pdf/);
  const all = await skills("install", "o/r", "--all", "-y");
  expect([all.status, all.stdout.match(/error: .*/g)]).toEqual([
    1,
    [expect.stringMatching(/team\/pdf: This skill was not installed.*from the folder skills\/pdf/)],
  ]);
  expect((await skills("install", "o/r/team/pdf", "-y")).stderr).toMatch(
    /another skill with the name "pdf"[^]*To replace it, remove "pdf"/,
  );
  expect((await skills("install", "o/r/skills/pdf", "-y")).status).toBe(0);
  expect([text(), fs.readdirSync(installed())]).toEqual([skill("pdf"), ["c", "c-2", "pdf", "tables-charts"]]);
  expect((await skills("install", "o/r/team/pdf", "--project", "-y")).stdout).toMatch(
    /does not replace the user "pdf"/,
  );
});

test("a listing with wrong fields harms only itself", async () => {
  const { hub, project } = await setUp();
  const market = await (await project.open()).workspace.get("marketplace");
  const good = {
    name: "a",
    author: "o",
    description: "A.",
    githubUrl: "https://github.com/o/r",
    stars: 7,
    updatedAt: 1,
  };
  const wrong = [null, [], { toString: 1 }, true, -1, 1e99, "x"];
  const odd = Object.keys(good).flatMap((key) => wrong.map((value) => ({ ...good, [key]: value })));
  hub.intercept = (_, res) => res.end(JSON.stringify({ data: { skills: [...wrong, ...odd, good], pagination: null } }));
  const { items } = await market.search({});
  expect([items.length, items.at(-1).stars]).toEqual([37, 7]);
  for (const { name, author, description, source, stars, updatedAt = 0 } of items) {
    expect([name, author, description, source].map((value) => typeof value)).toEqual(Array(4).fill("string"));
    expect([stars >= 0, new Date(updatedAt).getTime()]).toEqual([true, updatedAt]);
  }
});

test("a link inside the skill becomes a copy; one that leaves it is refused", async () => {
  const { source, commit, installed, skills } = await setUp();
  fs.symlinkSync("SKILL.md", source.path("skills/pdf/README.md"));
  fs.symlinkSync("../pdf/a.bin", source.path("skills/csv-1.0/out"));
  commit();
  await skills("install", "o/r@pdf", "-y");
  expect(fs.lstatSync(installed("pdf/README.md")).isFile()).toBe(true);
  for (const from of ["o/r", source.root])
    expect((await skills("install", from, "--skill", "csv-1.0", "-y")).stderr).toMatch(/not inside the skill's folder/);
});

test.each([
  [{ path: "../../evil" }, /unsafe name/],
  [{ path: "a\\..\\b" }, /unsafe name/],
  [{ path: ".git/config" }, /unsafe name/],
  [{ path: "NUL.txt" }, /unsafe name/],
  [{ path: "skill.MD" }, /letter case/],
  [{ path: "big", size: 2 ** 30 }, /over the limit/],
])("a listing with %o is refused", async (odd, message) => {
  const { hub, installed, skills } = await setUp();
  const tree = [{ path: "SKILL.md" }, odd].map((entry) => ({ mode: "100644", type: "blob", size: 1, ...entry }));
  hub.intercept = (req, res) => req.url.includes("/trees/") && res.end(JSON.stringify({ tree }));
  expect([(await skills("install", "o/r", "-y")).stderr, fs.existsSync(installed())]).toEqual([
    expect.stringMatching(message),
    false,
  ]);
});

test("a truncated listing is walked down, and a rate limit says when to retry", async () => {
  const { source, hub, skills } = await setUp();
  hub.truncated.push(source.git("rev-parse", "HEAD").trim());
  expect((await skills("preview", "o/r/skills/pdf")).stdout).toMatch(/Files \(3\)/);
  const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(Math.floor(Date.now() / 1000) + 1800) };
  hub.intercept = (_, res) => res.writeHead(403, headers).end("{}");
  expect((await skills("preview", "o/r")).stderr).toMatch(
    /rate limit[\s\S]*in (29|30) min, at \d\d:\d\d, or set GITHUB_TOKEN/,
  );
});

test("search is popular or recent, and paged", async () => {
  const { hub, skills } = await setUp();
  expect((await skills("search")).stdout).toMatch(/pdf by o \(7 stars\)[\s\S]*--page 2/);
  const found = JSON.parse((await skills("search", "a&b", "c", "--recent", "--page", "2", "--json")).stdout);
  expect(found).toMatchObject({ items: [{ name: "pdf", updatedAt: 1_700_000_000_000 }], hasNext: false });
  expect(hub.requests.map(({ url }) => url.split("?")[1])).toEqual([
    "q=skill&page=1&limit=20&sortBy=stars",
    "q=a%26b+c&page=2&limit=20&sortBy=recent",
  ]);
});

test("the agent installs a skill only with approval, even in Open access", async () => {
  const { project, installed } = await setUp();
  const model = await scriptedModel([
    call("find_skills", { query: "pdf" }),
    call("preview_skill", { source: "o/r/skills/pdf" }),
    call("install_skill", { name: "pdf" }),
  ]);
  expect([(await project.run(["-y", "Get a pdf skill"], { model })).status, fs.existsSync(installed("pdf"))]).toEqual([
    3,
    false,
  ]);
  expect(project.events("approval-request")[0].effects[0].description).toContain("Step one.");
  expect((await project.run(["approve"], { model })).status).toBe(0);
  expect(fs.existsSync(installed("pdf/SKILL.md"))).toBe(true);
});
