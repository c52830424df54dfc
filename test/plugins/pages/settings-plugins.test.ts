import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { usePages } from "../../support/pages.ts";
import { plugin } from "../../support/plugins.ts";
import { tempProject } from "../../support/project.ts";

const open = usePages();
const cardOf = (page, name) => page.locator(".card", { has: page.getByRole("button", { name, exact: true }) });
const disabled = ({ home }) => JSON.parse(fs.readFileSync(join(home, "settings.json"), "utf8")).disabledPlugins;
async function turn(page, id, isOn) {
  await page.getByRole("switch", { name: `Enable ${id}`, exact: true, checked: !isOn }).click();
  await page.getByRole("switch", { name: `Enable ${id}`, exact: true, checked: isOn }).waitFor();
}

test("plugins are switched, trusted and removed while the chat is off, and a broken one says where", async () => {
  const home = {
    "settings.json": { disabledPlugins: ["threads"] },
    ...plugin("word-count", { description: "Counts <b>words</b>" }),
    ...plugin("cracked", { requires: ["nothing-at-all"] }),
    ...plugin("typo", {}, "const a = ;"),
  };
  const project = tempProject(plugin("theirs", { description: "Cloned" }, undefined, ".sleepycode/plugins"), { home });
  const { page, button, asked, check, workspace } = await open(project, "settings/plugins");
  await cardOf(page, "word-count").getByText("Counts <b>words</b>").waitFor();
  expect(await cardOf(page, "cracked").innerText()).toMatch(/Broken[\s\S]*nothing-at-all/);
  expect(await cardOf(page, "typo").innerText()).toMatch(/Broken[\s\S]*syntax error/);
  await button("typo/index.cjs:2").click();
  await turn(page, "word-count", false);
  expect(asked("openFile")).toEqual([[join(project.home, "plugins/typo/index.cjs"), 2]]);
  expect(disabled(project)).toEqual(["threads", "word-count"]);
  await check("plugins");
  await turn(page, "word-count", true);

  await button("Review and trust theirs").click();
  await page
    .getByRole("dialog")
    .getByText(/Plugin "theirs"/)
    .waitFor();
  await button("Yes").click();
  await page.getByRole("switch", { name: "Enable theirs" }).waitFor();
  expect(workspace.trust.trusted).toBe(false);

  await button("cracked").click();
  await button("Remove").click();
  await button("Yes").click();
  await page.getByRole("searchbox").fill("page");
  for (const id of ["pages", "page-settings", "page-agents"]) await cardOf(page, id).getByText("Always on").waitFor();
  expect(fs.existsSync(join(project.home, "plugins/cracked"))).toBe(false);
  await page.getByRole("searchbox").fill("threads");
  await turn(page, "threads", true);
  await workspace.get("sessions");

  await page.getByRole("searchbox").fill("mcp");
  await turn(page, "mcp", false);
  await button("MCP servers").click();
  await button("Enable the plugin").click();
  await page.getByText("There are no MCP servers yet").waitFor();
});

test("a plugin is made, and a bundle shows what it runs and is updated", async () => {
  const project = tempProject({
    "greeter/.claude-plugin/plugin.json": { name: "greeter", version: "1.0.0", description: "Greets people" },
    "greeter/.mcp.json": { mcpServers: { hello: { command: "node", args: ["hello.js"] } } },
  });
  await project.run(["plugins", "install", "./greeter", "-y"]);
  const { page, button, asked, check } = await open(project, "settings/plugins/new");
  await page.getByLabel("Name", { exact: true }).fill("Bad Name");
  await button("Create plugin").click();
  await page.getByText(/must start with a lowercase letter/).waitFor();
  await page.getByLabel("Name", { exact: true }).fill("words");
  await button("Create plugin").click();
  await page.getByText("Adds tools: words_count").waitFor();
  expect(asked("openFile")[0][0]).toBe(project.path(".sleepycode/plugins/words/index.mjs"));

  await button("All plugins").click();
  await button("Install plugins").click();
  await button("greeter").click();
  await page.getByText("Format: Claude Code plugin").waitFor();
  await page.getByText("The MCP server hello runs: node hello.js").waitFor();
  expect(asked("openPage")).toEqual([[["marketplace", "bundles"]]]);
  await check("plugins-bundle");
  project.write({ "greeter/.mcp.json": { mcpServers: { hello: { command: "node", args: ["hi.js"] } } } });
  await button("Check for an update").click();
  await page.getByRole("dialog").getByText("Changes in what will run").waitFor();
  await button("Yes").click();
  await page.getByRole("listitem").getByText("runs: node hi.js").waitFor();
});
