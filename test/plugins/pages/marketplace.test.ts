import fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { usePages } from "../../support/pages.ts";
import { tempProject, writeFiles } from "../../support/project.ts";
import { gitHubDouble } from "../extensions/marketplace/github-double.ts";

const open = usePages();
const skill = (name, body = "Step one.") => `---\nname: ${name}\ndescription: Fills forms.\n---\n${body}\n`;
const CATALOG = ".claude-plugin/marketplace.json";

/** The page, with stand-ins for SkillsMP and GitHub that serve `files` as o/r. */
async function setUp(files, address, prepare?) {
  const source = tempProject(files, { git: true });
  const hub = await gitHubDouble(source);
  const project = tempProject({}, { home: { "settings.json": hub.settings } });
  await prepare?.(project);
  const shown = await open(project, address);
  const { page } = shown;
  return {
    ...shown,
    source,
    hub,
    project,
    publish: (more) => [source.write(more), source.git("add", "."), source.git("commit", "-qm", "Change")],
    see: (text) => page.getByText(text).first().waitFor(),
    card: (name) => page.locator(".card", { has: page.locator(`.card-title:text-is("${name}")`) }),
    box: page.getByRole("searchbox"),
    searches: () => hub.requests.flatMap(({ url }) => /search\?(.*)/.exec(url)?.[1] ?? []),
  };
}

test("a skill is found, read and installed, then used, updated, disabled and removed", async () => {
  const body = "# Forms\n\nStep one. <img src=x onerror=alert(1)>\n\n- Read the **fields**\n- Run `fill.py`";
  const files = {
    "skills/pdf/SKILL.md": skill("pdf", body),
    "skills/pdf/fill.py": "print('filled')\n",
    "skills/pdf/logo.bin": Buffer.from([0, 0x99]),
  };
  const { page, button, check, asked, see, card, box, hub, project, publish, searches, connection } = await setUp(
    files,
    "marketplace",
  );
  const installed = join(project.home, "skills/pdf/SKILL.md");
  await card("pdf").getByText("7 stars").waitFor();
  await box.fill("fo");
  await see("Type more, or press Enter");
  await box.fill("forms");
  await expect.poll(searches, { timeout: 30_000 }).toHaveLength(2);
  await page.getByLabel("Sort the skills").selectOption("recent");
  await expect.poll(searches, { timeout: 30_000 }).toHaveLength(3);
  expect(searches().map((query) => query.replace(/&page.*sortBy/, ""))).toEqual([
    "q=skill=stars",
    "q=forms=stars",
    "q=forms=recent",
  ]);
  await page.getByText("Searching SkillsMP").waitFor({ state: "detached" });

  hub.intercept = (_, response) => response.writeHead(429).end("{}");
  await button("Show more").click();
  await see("You have reached SkillsMP's rate limit");
  await check("marketplace-failure");
  hub.intercept = undefined;

  await button("pdf").click();
  await page.getByRole("heading", { name: "Forms" }).waitFor();
  await see("<img src=x onerror=alert(1)>");
  await page.getByRole("group", { name: "What it does on your machine" }).getByText("fill.py").waitFor();
  await check("marketplace-preview");
  const requests = hub.requests.length;
  await button(/^Files/).click();
  await button("logo.bin").click();
  await see("This is not a text file.");
  await button("fill.py").click();
  await see("print('filled')");
  await check("marketplace-files");
  expect(fs.existsSync(installed)).toBe(false);

  publish({ "skills/pdf/SKILL.md": skill("pdf", "Step two.") });
  connection.refresh();
  await button("Install for me").dblclick();
  await button("Use in chat").click();
  expect(fs.readFileSync(installed, "utf8")).toContain("Step one.");
  await expect.poll(() => asked("compose")).toEqual([[{ text: "/skill pdf " }]]);
  await button("Back").click();
  await card("pdf").getByText("Installed").waitFor();
  expect([await box.inputValue(), hub.requests.length]).toEqual(["forms", requests]);

  await button("pdf").click();
  fs.appendFileSync(installed, "Mine.\n");
  await button("Check for update").click();
  await see("+Step two.");
  await check("marketplace-update");
  publish({ "skills/pdf/SKILL.md": skill("pdf", "Step three.") });
  await button("Update and discard my changes").click();
  await see("Updated pdf.");
  expect(fs.readFileSync(installed, "utf8")).toBe(skill("pdf", "Step two."));
  await button("Disable").click();
  await button("Enable").waitFor();
  expect(await button("Use in chat").count()).toBe(0);
  await button("Remove").click();
  await button("Yes").click();
  await button("Install… pdf").waitFor();
  expect(fs.existsSync(installed)).toBe(false);
});

test("the Installed tab offers only what is possible, and shows problems and servers", async () => {
  const { page, button, check, asked, see, card, hub, project } = await setUp(
    {},
    "marketplace/installed",
    (project) => {
      writeFiles(project.userFolder, { ".claude/skills/theirs/SKILL.md": skill("theirs") });
      project.writeHome({
        "skills/broken/SKILL.md": "---js\n{}\n---\nNo.",
        "skills/mine/SKILL.md": skill("mine"),
        "skills/mine/.env": "TOKEN=not-a-real-token",
        "plugins/cracked/plugin.yaml": "id: cracked\napiVersion: 1\nrequires: [nothing-at-all]\n",
        "mcp.json": { mcpServers: { files: { command: "no-such-program" } } },
      });
    },
  );
  await see("broken/SKILL.md");
  await card("write-tests").getByText("Built in").waitFor();
  await page.getByRole("switch", { name: "Enable theirs" }).click();
  await card("theirs").getByText("Disabled").waitFor();
  await check("marketplace-installed");
  await button("theirs").click();
  await see("SleepyCode only reads that folder");
  expect(await page.locator("header button").allInnerTexts()).toEqual(["Back", "Enable"]);
  await button("Enable").click();
  await button("Use in chat").waitFor();
  await button("Back").click();

  await button("cracked").click();
  await see("nothing-at-all");
  await button("plugin.yaml").waitFor();
  await check("marketplace-broken");
  await button("Back").click();

  await button("mine").click();
  await button(/^Files/).click();
  await button(".env").click();
  await see("This file may contain credentials");
  await page.reload();
  await button("Remove").click();
  fs.rmSync(join(project.home, "skills/mine"), { recursive: true });
  await button("Yes").click();
  await see("This is no longer installed");
  await button("Back").click();

  await button("MCP servers").click();
  await card("theirs").waitFor({ state: "detached" });
  await button("files").click();
  await expect.poll(() => asked("openPage")).toEqual([[["settings", "mcp"]]]);
  expect(hub.requests).toEqual([]);
});

test("a pasted link shows its skills, its bundle and its marketplace", async () => {
  const hooks = (command) => ({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });
  const files = {
    [CATALOG]: { name: "shop", plugins: [{ name: "greeter", description: "Says <b>hello</b>.", source: "./greeter" }] },
    "greeter/README.md": "# Greeter\n\nIt greets.",
    "greeter/commands/help.md": "Explain the greeter.",
    "greeter/hooks/hooks.json": hooks("echo one"),
    "greeter/.mcp.json": { mcpServers: { greetings: { command: "no-such-program" } } },
    "skills/pdf/SKILL.md": skill("pdf"),
    "skills/csv/SKILL.md": skill("csv"),
  };
  const { page, button, check, see, card, box, source, hub, project, publish, searches } = await setUp(
    files,
    "marketplace/bundles",
  );
  await see("You have not added a marketplace yet");
  await check("marketplace-no-bundles");
  await box.fill("https://github.com/o/r");
  await button("All").click();
  await card("csv").getByText("Fills forms.").waitFor();
  await check("marketplace-link");
  const listings = () => hub.requests.filter(({ url }) => url.startsWith("/repos/")).length;
  const before = listings();
  await button("csv").click();
  await button("Install for this project").click();
  await see("Installed csv for this project.");
  expect([project.has(".sleepycode/skills/csv/SKILL.md"), listings()]).toEqual([true, before]);
  await button("Back").click();
  await card("csv").getByText("Installed").waitFor();
  await button("Add marketplace").click();
  await see("You have added this marketplace");

  await box.fill("o/r@pdf");
  await card("csv").waitFor({ state: "detached" });
  await card("pdf").waitFor();
  await box.fill(pathToFileURL(source.root).href);
  await button("Look inside").click();
  await card("pdf").waitFor();
  await box.fill(source.path("greeter"));
  await box.press("Enter");
  await card("greeter").getByText("Everything in this source").waitFor();
  expect(searches().filter((query) => !query.startsWith("q=skill&"))).toEqual([]);

  await button("MCP servers").click();
  await box.fill("");
  await card("greeter").getByText("Says <b>hello</b>.").waitFor();
  await button("greeter").click();
  await see("A hook on Stop runs: echo one");
  await see("The MCP server greetings runs: no-such-program");
  await see("Format: Claude Code plugin");
  await check("marketplace-bundle");
  await button("Install for me").click();
  await see("is greeter:help");

  publish({ "greeter/hooks/hooks.json": hooks("echo two") });
  await button("Check for update").click();
  await see("+ A hook on Stop runs: echo two");
  await page
    .locator(".diff")
    .getByText(/^\+.*echo two/)
    .waitFor();
  await button("Update").click();
  await see("Updated greeter.");
  await button("Check for update").click();
  await see("greeter is up to date.");
  await button("Back").click();
  await card("greeter").getByText("Installed").waitFor();

  await button("Marketplaces").click();
  await check("marketplace-marketplaces");
  await button("Remove shop").click();
  await button("Yes").click();
  await see("You have not added a marketplace yet");
  await button("Installed").click();
  await button("greeter").click();
  await see("so it gets no updates");
  await button("Disable").click();
  await button("Enable").waitFor();
  await see("It greets.");
  expect(await page.locator("header button").allInnerTexts()).toEqual(["Back", "Enable", "Remove"]);
  await button("Remove").click();
  await button("Yes").click();
  await card("csv").waitFor();
  expect(await card("greeter").count()).toBe(0);
});

test("a marketplace of 1,000 bundles is searched while SkillsMP and another marketplace fail", async () => {
  const plugins = Array.from({ length: 1000 }, (_, index) => ({
    name: `kit-${index}`,
    description: `Tools for job ${index}.`,
    source: "./kit",
  }));
  const { page, button, check, see, card, box, hub, project } = await setUp(
    {},
    "marketplace/marketplaces",
    (project) => {
      project.write({ [`big/${CATALOG}`]: { name: "big", plugins }, "big/kit/commands/greet.md": "Greet." });
      project.writeHome({ "marketplaces/lost.json": { version: 1, source: "o/lost" } });
    },
  );
  await button("Add marketplace…").click();
  await page.getByRole("dialog").getByRole("textbox").fill("./big");
  await page.keyboard.press("Enter");
  await card("big").getByText("1,000 bundles").waitFor();
  await card("lost").getByText("Cannot be read").waitFor();
  expect(hub.requests).toEqual([]);

  hub.intercept = (_, response) => response.writeHead(500).end("{}");
  await button("Browse").click();
  await see("SkillsMP returned HTTP 500");
  hub.intercept = undefined;
  await button("Try again").click();
  await card("pdf").waitFor();
  await check("marketplace");
  await button("Show all 1,000 bundles").click();
  await card("kit-20").waitFor();
  expect(await page.locator(".card").count()).toBeLessThan(200);
  await box.fill("job 999");
  await button("kit-999").click();
  await button("Install for this project").click();
  await see("It is listed in .sleepycode/settings.json");
  expect(JSON.parse(project.read(".sleepycode/settings.json")).teamPlugins).toEqual([{ source: "kit-999@./big" }]);
});

test("the page says so if the marketplace plugin is disabled", async () => {
  const { page, check } = await setUp({}, "marketplace", (project) =>
    project.run(["plugins", "disable", "marketplace"]),
  );
  await page
    .getByRole("alert")
    .getByText(/marketplace/)
    .waitFor();
  await check("marketplace-disabled");
});
