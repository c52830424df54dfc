import fs from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { call, say, startModelServer } from "../../support/model-server.ts";
import { usePages } from "../../support/pages.ts";
import { tempProject } from "../../support/project.ts";

const open = usePages();
const FILE = ".sleepycode/agents/docs.yaml";

test("a read-only agent is made with the mouse alone, and cannot write", async () => {
  const project = tempProject();
  const { page, button, check } = await open(project, "agents");
  await page.getByText("You have no agents of your own yet").waitFor();
  await check("agents");
  await button("New agent").click();
  await button("Read-only").click();
  const rights = page.getByRole("group", { name: "What it can do" });
  await rights.getByText("Read-only").waitFor();
  await page.getByRole("checkbox", { name: "Run commands" }).check();
  await rights.getByText(/a command can change any file/).waitFor();
  expect(await rights.getByText("Read-only").count()).toBe(0);
  await page.getByRole("checkbox", { name: "Run commands" }).uncheck();
  await page.locator("summary", { hasText: "Edit files" }).click();
  await check("agents-new");
  await button("Create agent").dblclick();
  await page.getByRole("heading", { name: "reader" }).waitFor();
  expect(fs.readdirSync(project.path(".sleepycode/agents"))).toEqual(["reader.yaml"]);

  const model = await startModelServer([call("write_file", { path: "a.txt", content: "a" }), say("I cannot.")]);
  await project.run(["--agent", "reader", "--approval", "open", "Write a.txt"], { model });
  model.close();
  expect(model.toolResults()).toEqual([expect.stringContaining("The reader agent may not use it")]);
  expect(project.has("a.txt")).toBe(false);
});

test("the form edits the file in place, follows it, and keeps unsaved changes", async () => {
  const text =
    "# Mine\r\nDescription:   Writes <b>docs</b>  # why\r\nowner: me\r\ntools:\r\n  - read_file # needed\r\n  - search_*\r\nprompt: Write.\r\n";
  const project = tempProject({ [FILE]: text });
  const { page, button, check } = await open(project, "agents");
  await button("docs").click();
  await page.getByText('Unknown key "owner"').waitFor();
  await page.getByLabel("Description").fill("Writes: docs");
  await page.getByText("Read and search").click();
  await page.getByRole("checkbox", { name: /^search_text/ }).uncheck();
  await page.getByRole("checkbox", { name: /^git_log/ }).check();
  await page.reload();
  await page.getByText("You have unsaved changes.").waitFor();

  project.write({ [FILE]: text.replace("Write.", "Write well.") });
  await expect
    .poll(() => page.getByRole("textbox", { name: "Prompt" }).inputValue(), { timeout: 30_000 })
    .toBe("Write well.");
  await page.getByText(/^More options/).click();
  await page.getByLabel("Max steps").fill("many");
  await button("Save").click();
  await page.locator(".field-error").getByText("must be a whole number").waitFor();
  await check("agents-form");
  await page.getByLabel("Max steps").fill("5");
  await page.keyboard.press("Control+s");
  await page.getByText("Saved.").waitFor();
  expect(project.read(FILE).split("\r\n")).toEqual([
    "# Mine",
    'Description: "Writes: docs" # why',
    "owner: me",
    "tools:",
    "  - read_file # needed",
    "  - search_*",
    "  - git_log",
    "prompt: Write well.",
    "disallowedTools:",
    "  - search_text",
    "maxSteps: 5",
    "",
  ]);

  await page.getByLabel("Description").fill("Mine");
  project.write({ [FILE]: "description: Theirs\nprompt: Write.\n" });
  await page.getByText("Also changed in the file").waitFor();
  project.write({ [FILE]: "description: [\n" });
  await page.getByText("The form appears here once the file can be read").waitFor();
  fs.rmSync(project.path(FILE));
  await page.getByText("This agent no longer exists").waitFor();
});

test("a built-in agent is duplicated, tried and removed by keyboard", async () => {
  const project = tempProject();
  let session;
  const kept = { drafts: undefined };
  const { page, button, check, asked, workspace } = await open(project, "agents", {
    client: { kept, session: async () => session },
  });
  session = await (await workspace.get("sessions")).create();
  await page.getByRole("searchbox").fill("studies");
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await page.getByText("A built-in agent cannot be changed").waitFor();
  await page.getByText("Cannot edit files.", { exact: true }).waitFor();
  await check("agents-built-in");
  await button("Duplicate").press("Enter");
  await page.getByLabel("Save for").selectOption("Me, in every project");
  await button("Create agent").press("Enter");
  await button("Try in chat").press("Enter");
  await expect.poll(() => session.setting("agent")).toBe("my-plan");
  expect(asked("compose")).toEqual([[{ text: "" }, { newThread: true }]]);
  const path = `${project.home}/agents/my-plan.yaml`;
  const copy = parse(fs.readFileSync(path, "utf8"));
  expect(copy).toMatchObject({ editPaths: [], prompt: expect.stringContaining("# Plan") });
  expect(copy.aliases).toBeUndefined();

  await page.getByLabel("Description").fill("Not saved");
  expect(await button("Try in chat").isDisabled()).toBe(true);
  await button("Remove").press("Enter");
  await page.getByRole("dialog").waitFor();
  await check("agents-remove");
  await page.keyboard.press("Escape");
  await page.locator("button:focus:not([aria-disabled])", { hasText: "Remove" }).waitFor();
  expect(await page.getByRole("alert").count()).toBe(0);
  await page.keyboard.press("Enter");
  await button("Yes").press("Enter");
  await page.getByText('Removed the agent "my-plan".').waitFor();
  await expect.poll(() => [fs.existsSync(path), kept.drafts], { timeout: 30_000 }).toEqual([false, {}]);
});

test("unticking groups writes a list of what is allowed, and a form does not save under an editor", async () => {
  const project = tempProject({ [FILE]: "prompt: Write.\n" });
  let isEditing = true;
  const { page, button } = await open(project, "agents", { client: { isEditing: () => isEditing } });
  await button("docs").click();
  for (const name of [/^Edit files/, /^Run commands/, /^Use the web/, /^Git, /])
    await page.getByRole("checkbox", { name }).uncheck();
  await page.getByRole("group", { name: "What it can do once saved" }).getByText("Read-only").waitFor();
  await button("Save").click();
  await page.getByText("docs.yaml has unsaved changes in an editor.").waitFor();
  isEditing = false;
  await button("Save").click();
  await page.getByText("Saved.", { exact: true }).waitFor();
  expect(parse(project.read(FILE))).toEqual({ prompt: "Write.", tools: expect.arrayContaining(["read_file"]) });
});
