import fs from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { call, say, startModelServer } from "../../support/model-server.ts";
import { usePages } from "../../support/pages.ts";
import { tempProject } from "../../support/project.ts";
import { serviceDouble } from "../../support/service.ts";
import { sleepyDouble } from "../models/provider-sleepyai/double.ts";

const open = usePages();
const PROJECT_FILE = ".sleepycode/settings.json";

async function openSettings(project, section, options?) {
  const shown = await open(project, `settings/${section}`, options);
  const { page } = shown;
  const homeText = () => fs.readFileSync(join(project.home, "settings.json"), "utf8");
  const field = (key) => page.locator(".setting", { has: page.locator(`[data-name="${key}"]`) });
  return {
    ...shown,
    homeText,
    home: () => parse(homeText()),
    field,
    card: (title) => page.locator(".card", { has: page.locator(".card-title").getByText(title, { exact: true }) }),
    async enter(key, text) {
      await field(key).getByRole("textbox").fill(text);
      await field(key).getByRole("textbox").blur();
    },
  };
}

test("Providers shows each true state and where the key is, and connects and disconnects", async () => {
  const api = await serviceDouble(({ headers, json }) =>
    headers.authorization === "Bearer good-key"
      ? json(200, { data: [{ id: "gpt-small" }, { id: "gpt-large" }] })
      : json(401, { error: { message: "<b>Invalid</b> API key" } }),
  );
  const [sleepy, closed] = [await sleepyDouble(), await startModelServer()];
  closed.close();
  const settings = {
    openaiApiUrl: `${api.url}/openai`,
    geminiBaseUrl: `${api.url}/gemini`,
    anthropicBaseUrl: `${api.url}/anthropic`,
    sleepyaiUrl: sleepy.url,
    endpoints: { office: { baseUrl: closed.url } },
  };
  const project = tempProject({}, { home: { "settings.json": settings } });
  const { page, button, card, check, home, field, workspace } = await openSettings(project, "", {
    env: { GEMINI_API_KEY: "old-key" },
    client: { openUrl: (url) => fetch(url) },
  });
  await card("office").getByText("Cannot be reached").waitFor();
  await card("Google Gemini").getByText("Key rejected").waitFor();
  expect(await card("Google Gemini").innerText()).toMatch(/<b>Invalid<\/b>.*GEMINI_API_KEY in your environment/s);
  expect(await button("Disconnect Google Gemini").count()).toBe(0);
  expect([...api.requests, ...sleepy.requests].map(({ path }) => path)).toEqual(["/gemini/models"]);

  await button("Connect OpenAI").click();
  await page.getByRole("dialog").locator("input").fill("good-key");
  await page.keyboard.press("Enter");
  await card("OpenAI").getByText("Working").waitFor();
  await card("OpenAI").getByText("Uses your saved key.").waitFor();
  expect(api.to("/gemini/models")).toHaveLength(1);
  await button("Choose a model…").click();
  await page.getByRole("dialog").getByText("openai/gpt-large").click();
  await field("model").getByText("openai/gpt-large").waitFor();
  await field("model").getByText("From your settings").waitFor();

  await button("Connect SleepyAI").click();
  await card("SleepyAI").getByText("Working").waitFor();
  sleepy.state.revoked = true;
  await button("Check SleepyAI").click();
  await card("SleepyAI").getByText("Sign-in expired").waitFor();
  await button("Sign in again: SleepyAI").waitFor();
  await check("settings-providers");
  expect(await page.content()).not.toMatch(/(good|old)-key|access-token/);

  await button("Disconnect office").click();
  await button("Yes").click();
  await card("office").waitFor({ state: "detached" });
  expect(home().endpoints).toEqual({});
  // A change that the page did not make.
  await (await workspace.get("secrets")).set("OPENAI_API_KEY", "revoked-key");
  await card("OpenAI").getByText("Key rejected").waitFor();
});

test("fields save at once and keep comments, tools get rules, and the next request obeys", async () => {
  const text =
    '{\n  // Mine.\n  "maxCost": 2, // Enough.\n  "permissions": {\n    "Ask": ["git_diff"],\n    "deny": [\n      "git_p*" // Never.\n    ]\n  }\n}\n';
  const project = tempProject({ "notes.txt": "a" }, { home: { "settings.json": text } });
  const { page, button, card, check, home, homeText, field, enter, asked } = await openSettings(project, "general");
  await enter("assistantName", "Nox");
  await field("assistantName").getByText("From your settings").waitFor();
  await enter("customInstructions", "Answer in haiku.\nBe kind.");
  await field("customInstructions").getByText("From your settings").waitFor();
  await enter("maxSteps", "many");
  await field("maxSteps").getByRole("alert").waitFor();
  await check("settings-general");
  await button("Reset Cost limit per run (USD)").click();
  await field("maxCost").getByText("Default", { exact: true }).waitFor();
  await button("Open project memory").click();
  await expect.poll(() => asked("openFile")[0]?.[0]).toMatch(/memory\.md$/i);

  await button("Tools").click();
  await page.getByLabel("Search tools").fill("delete_file");
  await page.getByLabel("When delete_file may run").selectOption("Never");
  await card("delete_file").getByText("Never runs").waitFor();
  await page.getByLabel("Search tools").fill("git_");
  await page.getByLabel("When git_push may run").selectOption("Allow");
  await page.getByLabel("When git_log may run").selectOption("Always ask");
  await card("git_log").getByText("Always asks").waitFor();
  await card("git_push").getByText('It never runs, because permissions.deny in your settings has "git_p*".').waitFor();
  await check("settings-tools");
  expect(home()).toEqual({
    assistantName: "Nox",
    customInstructions: "Answer in haiku.\nBe kind.",
    permissions: { deny: ["git_p*", "delete_file"], ask: ["git_diff", "git_log"], allow: ["git_push"] },
  });
  expect(homeText()).toMatch(/\/\/ Mine\..*\/\/ Enough\..*\/\/ Never\./s);

  const model = await startModelServer([call("delete_file", { path: "notes.txt" }), say("I cannot.")]);
  await project.run(["--approval", "open", "Delete the notes"], { model });
  model.close();
  expect(JSON.stringify(model.requests[0].messages[0])).toContain("Answer in haiku.\\nBe kind.");
  expect(project.has("notes.txt")).toBe(true);
});

test("each value says where it comes from, and what overrides it", async () => {
  const endpoints = { office: { baseUrl: "http://127.0.0.1:9/v1", headers: { "x-key": "top-secret" } } };
  const project = tempProject(
    { "package.json": { name: "shop", scripts: { test: "node --test" } } },
    { home: { "settings.json": { maxSteps: 50, endpoints, searxngUrl: "http://me:top-secret@127.0.0.1:9" } } },
  );
  const options = { env: { SLEEPYCODE_MAX_STEPS: "7" }, flags: { maxCost: 3 } };
  const { page, button, check, field, enter, asked, workspace } = await openSettings(project, "all", options);
  await button(/^Changed/).click();
  await field("maxSteps")
    .getByText('The value in use is "7", from the environment variable SLEEPYCODE_MAX_STEPS')
    .waitFor();
  expect(await field("maxSteps").getByRole("textbox").inputValue()).toBe("50");
  await field("maxCost").getByText("From a command-line flag", { exact: true }).waitFor();
  // A field never shows a default that is not in force.
  expect(await field("maxCost").getByRole("textbox").inputValue()).toBe("3");
  await check("settings-all");
  expect(
    await page
      .locator("main")
      .evaluate(
        (main) => main.textContent + [...main.querySelectorAll("input, textarea")].map(({ value }) => value).join(),
      ),
  ).not.toContain("top-secret");
  await button("Edit in the settings file: Endpoints").click();
  await expect.poll(() => asked("openFile")).toEqual([[join(project.home, "settings.json"), 3]]);

  await button("All").click();
  await button("For this project").click();
  await page.getByLabel("Search settings").fill("anthropic base url");
  await page.getByText("No setting matches your search").waitFor();
  await page.getByLabel("Search settings").fill("retries");
  await enter("maxRetries", "9");
  await field("maxRetries").getByText("This value applies only after you trust the folder.").waitFor();
  await button("Profiles").click();
  await field("test").getByText("Detected", { exact: true }).waitFor();
  await enter("test", "node --test --test-only");
  await field("test").getByText("This command applies only after you trust the folder.").waitFor();
  await button(/^Trust/)
    .first()
    .waitFor();
  await workspace.trust.grant();
  await field("test").getByText("From this project's settings").waitFor();
  await check("settings-profiles");
  expect(JSON.parse(project.read(PROJECT_FILE))).toEqual({
    maxRetries: 9,
    executionProfiles: { node: { test: "node --test --test-only" } },
  });
  await button("Reset test command of node").click();
  await field("test").getByText("Detected", { exact: true }).waitFor();

  // A broken file is shown with its line, and is not written over.
  const broken = '{\n  "permissions": { "deny": "git_push" }\n}';
  project.writeHome({ "settings.json": broken });
  await button(".sleepycode/settings.json:2").waitFor();
  await button("Tools").click();
  await page.getByLabel("When ask_user may run").selectOption("Never");
  await page.getByText("The change was not saved.").waitFor();
  expect(fs.readFileSync(join(project.home, "settings.json"), "utf8")).toBe(broken);
});

test("Permissions sets the mode, and lists and removes rules as they come", async () => {
  const project = tempProject({ [PROJECT_FILE]: { commandDenylist: ["curl"] } }, { home: { "settings.json": {} } });
  const sessions = [];
  const client = { session: async () => sessions[0], shownSessions: () => sessions };
  const { page, button, card, check, home, field, workspace } = await openSettings(project, "permissions", { client });
  await page.getByText("There are no rules yet.").waitFor();
  sessions.push((await workspace.get("sessions")).create({ attended: true }));
  sessions[0].choose({ approvalMode: "open" });
  await (await workspace.get("permission-rules")).add([{ kind: "command", value: "make <b>lint</b>" }]);
  await page.getByText("Last used").waitFor();
  await page.getByText("The open chat uses Open access.").waitFor();
  await button("Add to Denied commands").click();
  await page.getByLabel("Denied commands: item 1").fill("make deploy");
  await page.keyboard.press("Enter");
  await card("Denied commands")
    .filter({ hasText: /From your settings.*make deploy/ })
    .waitFor();
  await card("Denied commands")
    .filter({ hasText: /From this project's settings.*curl/ })
    .waitFor();
  await page.getByText("Checking the sandbox…").waitFor({ state: "detached" });
  await check("settings-permissions");

  await button("Change for this chat…").click();
  await page.getByRole("dialog").getByText("Auto edits").click();
  await page.getByText("The open chat uses Auto edits.").waitFor();
  await page.getByRole("radio", { checked: true }).press("ArrowUp");
  expect(
    await page
      .getByRole("radio", { name: /^Open access/ })
      .evaluate((radio) => [radio.matches(":focus"), radio.checked]),
  ).toEqual([true, false]);
  for (const key of ["ArrowUp", "Space"]) await page.keyboard.press(key);
  await page.getByText("The open chat uses").waitFor({ state: "detached" });
  expect(sessions[0].setting("approvalMode")).toBe("auto");
  await field("sandbox").getByRole("combobox").selectOption("Off");
  await page.getByText("The sandbox is turned off in your settings.").waitFor();
  expect(home()).toEqual({ approvalMode: "auto", sandbox: false, commandDenylist: ["make deploy"] });
  await field("sandbox").getByRole("combobox").selectOption("In auto mode");
  await field("sandbox").getByText("Default", { exact: true }).waitFor();
  await button(/^Remove .*make <b>lint<\/b>/).click();
  await page.getByText("There are no rules yet.").waitFor();
});
