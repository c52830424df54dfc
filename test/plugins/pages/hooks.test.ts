import { expect, test } from "vitest";
import { call, say, scriptedModel } from "../../support/model-server.ts";
import { usePages } from "../../support/pages.ts";
import { tempProject } from "../../support/project.ts";

const open = usePages();

test("a hook is added, switched, changed and removed, and runs obey it", async () => {
  const project = tempProject({}, { home: { "hooks.json": { post_edit_file: "echo '<b>edited</b>'" } } });
  const { page, button, check, workspace } = await open(project, "tasks/hooks");
  const path = ".sleepycode/hooks/protect-files.yaml";
  const mayWrite = async () => {
    const model = await scriptedModel([call("write_file", { path: "package-lock.json", content: "{}" }), say("Done.")]);
    await project.run(["--approval", "open", "Write it"], { model });
    return project.has("package-lock.json");
  };
  await page.getByText("Runs echo '<b>edited</b>'").waitFor();
  await button("New hook").click();
  await button("Protect files").click();
  await check("hooks-new");
  await button("Create hook").click();
  await page.getByRole("switch", { checked: true }).waitFor();
  await check("hooks");
  expect(await mayWrite()).toBe(false);

  await page.getByRole("switch").click();
  await page.getByRole("switch", { checked: false }).waitFor();
  expect(await mayWrite()).toBe(true);
  await page.getByRole("switch").click();

  await button("protect-files").click();
  await page.getByLabel("What to do").selectOption("Run a command");
  await button("Save").click();
  await page
    .getByText(/^Set an "action"/)
    .first()
    .waitFor();
  await page.getByLabel("Command").fill("exit 1");
  await button("Save").click();
  await page.getByText("Saved.").waitFor();
  expect(project.read(path)).not.toMatch(/action|enabled/);
  expect(await workspace.trust.pending()).toEqual([]);

  await button("Remove").click();
  await button("Yes").click();
  await button("New hook").waitFor();
  expect([project.has(path), await workspace.lapsed("hooks")]).toEqual([false, []]);
});

test("closing a name box is not an error, and giving no name is", async () => {
  const project = tempProject();
  const { workspace } = await project.open();
  const commands = await workspace.get("commands");
  const run = (line, interactive) =>
    commands.runSlash(line, { workspace, dialogs: { interactive, input: async () => undefined } });
  for (const line of [
    "/agents new",
    "/hooks new",
    "/tasks new",
    "/plugins new",
    "/mcp add",
    "/skills install",
    "/plugins install",
  ]) {
    expect((await run(line, true)).json, line).toBeUndefined();
    await expect(run(line, false), line).rejects.toMatchObject({ code: expect.stringMatching(/^usage/) });
  }
  expect(project.has(".sleepycode")).toBe(false);
});
