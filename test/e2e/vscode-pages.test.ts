// The pages in the packaged extension. The tests share one window. test/plugins/pages has each page's own tests.
import fs from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { desktopDouble } from "../support/desktop.ts";
import { call, say } from "../support/model-server.ts";
import { REPO } from "../support/project.ts";
import { SHOP, skillHub } from "../support/shop.ts";
import { THEMES, until, useEditor } from "../support/vscode.ts";
import { click, installSkill, makeReadOnlyAgent, openPage, scheduleAndMerge, sidebarRow } from "./newcomer.ts";

const { home, said } = desktopDouble();
const hub = await skillHub(afterAll);
const editor = useEditor({ files: SHOP, home: { ...home, "settings.json": hub.settings } });
const look = (name) => editor.screenshot(`pages-${name}`);
const tab = (name) => editor.page.locator(".tabs-container").getByRole("tab", { name });

test("with the mouse alone, a new user installs a skill, makes a read-only agent, and schedules and merges a task", async () => {
  const { project, model } = editor;
  await click(await installSkill(editor, look), "Use in chat");
  const chat = (editor.chat = await editor.webview("#composer"));
  await until("the draft", async () => (await chat.locator("#composer").inputValue()) === "/skill release-notes ");
  expect(fs.existsSync(join(project.home, "skills/release-notes/SKILL.md"))).toBe(true);

  await click(await makeReadOnlyAgent(editor, look), "Try in chat");
  await chat.getByRole("button", { name: /^Agent: reader/ }).waitFor();
  model.add(call("write_file", { path: "a.txt", content: "a" }), say("I cannot edit files."));
  await editor.ask("Write a.txt");
  await chat.getByText("I cannot edit files.").first().waitFor();
  expect(model.lastToolResult()).toContain("The reader agent may not use it");

  await scheduleAndMerge(editor, look);
  expect(project.read("src/cart.js")).toContain("Math.round");
  expect(await tab(/fix-tests/).count()).toBe(0);
});

test("the window runs a task that is due, and its notification leads to the approval", async () => {
  const { model, project, page } = editor;
  model.add(call("write_file", { path: "report.txt", content: "All is well.\n" }), say("Wrote the report."));
  const at = new Date(Date.now() + 8000).toISOString().slice(0, 19).replace("T", " ");
  project.writeHome({
    "tasks/once.yaml": {
      at,
      timezone: "UTC",
      prompt: "Write the report.",
      approval: "ask",
      setup: false,
      dir: project.root,
    },
  });
  const toast = page.locator(".notification-toast", { hasText: "Scheduled task once: waiting." });
  await click(toast, "Show");
  await said("SleepyCode: once");
  const frame = await editor.webview("#tasks");
  await frame.getByText("+All is well.").waitFor();
  await click(frame, "Approve and continue");
  await frame.getByText("Wrote the report.").waitFor();
  await editor.command("Notifications: Clear All Notifications");
  await click(frame, "Show the thread");
  await (await editor.webview('.user:has-text("Write the report.")')).getByText("Wrote the report.").first().waitFor();
  await editor.command("View: Close Editor");
  await openPage(editor, "Tasks");

  await click(frame, /^Inbox/);
  await click(frame, "Scheduled");
  await frame.getByText(/^Tasks run only while/).waitFor();
  await click(frame, "Enable background tasks");
  await click(frame, "Yes");
  await said("systemctl --user enable");
  const unit = join(project.userFolder, ".config/systemd/user/sleepycode-tasks.service");
  expect(fs.readFileSync(unit, "utf8")).toContain("launcher.cjs");
  await sidebarRow(editor, /^once, done/).click();
  await frame.getByText("Wrote the report.").waitFor();
});

test("each command opens its page, at its place", async () => {
  const commands = {
    "Installed Skills": ["marketplace", "Installed"],
    "Browse Plugin Marketplaces…": ["marketplace", "Browse"],
    "Scheduled Tasks & Hooks": ["tasks", "Scheduled"],
    "Manage Plugins": ["settings", "Plugins"],
    "Configure Tools": ["settings", "Tools"],
    "Open All Settings": ["settings", "All settings"],
  };
  for (const [title, [name, current]] of Object.entries(commands)) {
    await editor.command(`SleepyCode: ${title}`);
    await (await editor.webview(`#${name}`)).locator(".tabs [aria-current]", { hasText: current }).waitFor();
  }
  await editor.command("SleepyCode: New Agent…");
  await (await editor.webview("#agents")).getByRole("heading", { name: "New agent" }).waitFor();
  await editor.command("SleepyCode: Usage & Billing");
  await editor.webview("#usage");
  expect(await editor.page.locator(".tabs-container .tab").count()).toBe(5);

  const { manifests } = JSON.parse(fs.readFileSync(join(REPO, "dist/built-ins.json"), "utf8"));
  const all = (point) => manifests.flatMap(({ contributes }) => contributes?.[point] ?? []);
  const opened = new Set(all("editorActions").flatMap(({ page }) => page?.split("/")[0] ?? []));
  expect(opened).toEqual(new Set(all("pages").map(({ name }) => name)));
});

test("every page passes axe in the four themes, under a strict content security policy", async () => {
  const [{ id }] = JSON.parse((await editor.project.run(["tasks", "inbox", "--json"])).stdout).items;
  const places = {
    Marketplace: ["browse", "installed", "item/skill/release-notes"],
    Agents: ["list", "new/tester"],
    Tasks: ["list", "task/fix-tests", `inbox/${id}`, "hooks/new/ask-first"],
    Settings: ["providers", "permissions", "mcp/new", "plugins"],
    "Usage & Billing": [""],
  };
  for (const theme of Object.keys(THEMES).toReversed()) {
    await editor.setTheme(theme);
    for (const [title, routes] of Object.entries(places)) {
      const frame = await openPage(editor, title);
      await frame.locator(`body[data-vscode-theme-kind="vscode-${theme}"]`).waitFor();
      const policy = await frame.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute("content");
      expect(policy).toMatch(/^default-src 'none'; script-src 'nonce-(?!.*unsafe)/);
      for (const route of routes) {
        await frame.evaluate(async (words) => {
          dispatchEvent(new MessageEvent("message", { data: { type: "navigate", route: words }, origin }));
          await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
        }, route.split("/"));
        await frame.locator("main:has(h1):not(:has(.loading))").waitFor();
        expect.soft(await editor.accessibilityViolations(frame), `${theme} ${title} ${route}`).toEqual([]);
        if (process.env.PICTURES) await look(`${theme}-${title[0]}-${route.replace(/\W/g, "-").slice(0, 9)}`);
      }
    }
  }
});

test("an unsaved form outlives its tab and a reload, and a plugin that the chat needs is enabled again", async () => {
  let agents = await openPage(editor, "Agents");
  await agents.getByLabel("Description").fill("Not saved yet");
  await editor.command("View: Close All Editors");
  await editor.command("SleepyCode: New Agent…");
  await click(await editor.webview("#agents"), "Test writer");
  await (await editor.webview("#agents")).getByLabel("Prompt", { exact: true }).first().fill("Nor this");
  await editor.ask("/plugins disable threads", await editor.openChat());
  await until("the setting", () =>
    fs.readFileSync(join(editor.project.home, "settings.json"), "utf8").includes("threads"),
  );
  await editor.reload();
  agents = await editor.webview("#agents");
  expect(await agents.getByLabel("Description").inputValue()).toBe("Not saved yet");

  await editor.command("SleepyCode: Manage Plugins");
  const settings = await editor.webview("#settings");
  await click(settings, /^Disabled/);
  await settings.getByRole("switch", { name: "Enable threads", checked: false }).click();
  editor.model.add(say("I am back."));
  await settings.getByText("No plugin is disabled").waitFor();
  await editor.command("Notifications: Clear All Notifications");
  await (await editor.openChat()).locator("#composer[data-thread]:focus").waitFor();
  await editor.ask("Are you back?");
  await editor.chat.getByText("I am back.").first().waitFor();
});

test("without a folder, a page says so and offers to open one", async () => {
  await editor.visit("ew=true");
  await editor.command("SleepyCode: Custom Agents");
  await click(await editor.webview("#agents"), "Open a folder");
  await editor.page.locator(".quick-input-title").getByText("Open Folder").waitFor();
});
