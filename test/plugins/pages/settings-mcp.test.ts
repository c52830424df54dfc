import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { usePages } from "../../support/pages.ts";
import { plugin } from "../../support/plugins.ts";
import { tempProject } from "../../support/project.ts";
import { startSite } from "../../support/site.ts";
import { ODD, RAW, reference } from "../extensions/mcp/support.ts";

const open = usePages();
const inHome = ({ home }, name) => fs.readFileSync(join(home, name), "utf8");
const cardOf = (page, name) => page.locator(".card", { has: page.getByText(name, { exact: true }) });

test("one server is connected, its tools get switches and rules, and the rules go with it", async () => {
  const project = tempProject();
  const files = { command: process.execPath, args: [reference("filesystem"), project.root] };
  project.writeHome({
    "mcp.json": { mcpServers: { files, absent: { command: "no-such-program" } } },
    "settings.json": { permissions: { deny: ["mcp__files__move_*", "mcp__gone__drop"] } },
  });
  const { page, button, check } = await open(project, "settings/mcp");
  await button("Connect to files").click();
  await cardOf(page, "files").getByText("Connected", { exact: true }).waitFor();
  await cardOf(page, "absent").getByText("Not connected").waitFor();
  await button("Connect to absent").click();
  await cardOf(page, "absent").getByText("Failed").waitFor();
  expect(await cardOf(page, "absent").innerText()).toMatch(/no-such-program[\s\S]*\.sleepycode\/mcp\.json/);
  await page
    .getByRole("list", { name: "Rules for other servers" })
    .getByText("mcp__gone__drop", { exact: true })
    .waitFor();
  await check("mcp");

  await button("files").click();
  await page.getByLabel("When mcp__files__edit_file may run").selectOption("Always ask");
  await cardOf(page, "edit_file").getByText("Always asks").waitFor();
  await page.getByRole("switch", { name: "Use write_file" }).click();
  await page.getByRole("switch", { name: "Use write_file", checked: false }).waitFor();
  expect(JSON.parse(inHome(project, "mcp.json")).mcpServers.files).toEqual({ ...files, excludeTools: ["write_file"] });
  expect(await page.getByText("Connected", { exact: true }).count()).toBe(1);
  await check("mcp-tools");

  const restarted = await open(project, "settings/mcp/files");
  await cardOf(restarted.page, "edit_file").getByText("Always asks").waitFor();
  await cardOf(restarted.page, "move_file")
    .getByText(/It never runs, because/)
    .waitFor();
  await restarted.page.getByRole("switch", { name: "Enable files" }).click();
  await restarted.page.getByText("Disabled", { exact: true }).waitFor();
  await restarted.button("Tools").click();
  await restarted.button(/^With a rule/).click();
  await cardOf(restarted.page, "mcp__files__edit_file").getByText("Always asks").waitFor();

  await button("Remove").click();
  await button("Yes").click();
  await page.getByText(/These rules are in .*mcp__files__move_\* \(deny\)/).waitFor();
  await button("Yes").click();
  await cardOf(page, "absent").waitFor();
  expect(await cardOf(page, "files").count()).toBe(0);
  expect(JSON.parse(inHome(project, "settings.json")).permissions).toEqual({ deny: ["mcp__gone__drop"] });
});

test("a server is added with the form, its secret goes to the store, and a preset asks for its token", async () => {
  const [project, site] = [tempProject(), await startSite({})];
  const { page, button, check } = await open(project, "settings/mcp");
  await page.getByText("There are no MCP servers yet").waitFor();
  await button("Add server").click();
  await button("Add and connect").click();
  await page.locator(".field-error", { hasText: "Enter a name" }).waitFor();
  await page.getByLabel("Name", { exact: true }).fill("new");
  await page.getByLabel("Command").fill(ODD.command);
  await button("Add to Arguments").click();
  await page.getByLabel("Arguments: item 1").fill(ODD.args[0]);
  await button("Add to Environment variables").click();
  await page.getByLabel("Environment variables: name 1").fill("API_TOKEN");
  await page.getByLabel("Environment variables: value 1").fill("typed-secret");
  expect(await page.evaluate("sessionStorage.state")).not.toContain("typed-secret");
  await check("mcp-new");
  await button("Add and connect").dblclick();
  await page.getByRole("switch", { name: "Use crash" }).waitFor();
  const saved = () => JSON.parse(project.read(".sleepycode/mcp.json")).mcpServers;
  expect(saved()).toEqual({ new: { ...ODD, env: { API_TOKEN: "${input:API_TOKEN}" } } });
  expect(inHome(project, "credentials.json")).toContain("typed-secret");

  await button("All servers").click();
  await button("Add server").click();
  await button("github").click();
  await page.getByLabel("URL", { exact: true }).fill(`${site.url}/mcp`);
  await button("Add and connect").click();
  await button("Sign in to github").click();
  await page.getByRole("dialog").waitFor();
  await page.keyboard.press("Escape");
  await page.locator('[aria-label="Sign in to github"]:not([aria-disabled])').waitFor();
  expect(await page.getByRole("alert").count()).toBe(0);
  await button("Sign in to github").click();
  await page.getByRole("dialog").getByLabel("GITHUB_TOKEN").fill("asked-secret");
  await button("OK").click();
  await page.getByText("Failed", { exact: true }).waitFor();
  expect(site.requests[0].headers.authorization).toBe("Bearer asked-secret");
});

test("the form edits mcp.json in place and follows it, no secret reaches the page, and other files are read-only", async () => {
  const text = `{ "mcpServers": {
  // Mine
  "odd": {
    "command": "no-such-program",
    "args": ["--token", "ss-1-secret"],
    "env": {
      "OLD_KEY": "ss-2-secret", // Expires in May
      "MODE": "slow"
    },
    "note": "kept"
  }
} }`;
  const replies = {
    initialize: { result: { protocolVersion: "2025-06-18", capabilities: {} } },
    "tools/list": { result: { tools: [{ name: "a", description: "<img src=x> <b>bold</b>" }] } },
  };
  const kit = plugin("kit", {
    contributes: { mcpServers: [{ name: "kit", ...ODD, env: { KIT_TOKEN: "ss-4-secret" } }] },
  });
  const project = tempProject(
    {
      "replies.json": replies,
      ".mcp.json": { mcpServers: { theirs: { ...RAW("replies.json"), env: { TOKEN: "ss-3-secret" } } } },
    },
    {
      home: {
        "mcp.json": text,
        "settings.json": { mcpServers: { set: { ...ODD, args: ["--token", "ss-5"] } } },
        ...kit,
      },
    },
  );
  const { page, button, check } = await open(project, "settings/mcp/odd/configuration");
  await page.addInitScript("window.received = []; addEventListener('message', ({ data }) => received.push(data))");
  await page.reload();
  expect(await page.getByLabel("Environment variables: value 1").inputValue()).toBe("${hidden:OLD_KEY}");
  await page.getByLabel("Environment variables: value 2").fill("fast");
  project.writeHome({ "mcp.json": text.replace('"note"', '"description": "From the file", "note"') });
  await expect.poll(() => page.getByLabel("Description").inputValue(), { timeout: 30_000 }).toBe("From the file");
  await check("mcp-form");
  await button("Save").click();
  await page.getByText("Saved.").waitFor();
  expect(inHome(project, "mcp.json")).toBe(
    text.replace("slow", "fast").replace('"note"', '"description": "From the file", "note"'),
  );

  await page.getByLabel("Kind of server").selectOption("A server at a URL");
  await page.getByLabel("URL", { exact: true }).fill("nowhere");
  await button("Save").click();
  await page.locator(".field-error", { hasText: "starts with https://" }).waitFor();
  await button("Discard changes").click();

  await button("All servers").click();
  await button("Trust this folder").waitFor();
  await project.run(["trust"]);
  await button("Connect to theirs").click();
  await button("theirs").click();
  await page.getByText("<img src=x> <b>bold</b>").waitFor();
  expect(await page.getByRole("switch", { disabled: false }).count()).toBe(0);
  await button("Configuration").click();
  await page.getByText("TOKEN: ${hidden:TOKEN}").waitFor();
  await check("mcp-read-only");
  await button("All servers").click();
  await button("kit").click();
  await button("the plugin kit").click();
  await page.getByText(/The MCP server kit runs: KIT_TOKEN=/).waitFor();
  await button("All settings").click();
  await page.getByRole("searchbox").waitFor();
  expect(JSON.stringify(await page.evaluate("received"))).not.toMatch(/ss-\d/);
});
