import { expect, test } from "vitest";
import { say, scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";

test("threads are listed newest first, and shown by id or as the last", async () => {
  const project = tempProject();
  expect(JSON.parse((await project.run(["threads", "list", "--json"])).stdout)).toEqual({ items: [], problems: [] });
  expect((await project.run(["threads", "show"])).status).toBe(2);
  const model = await scriptedModel([say("First answer"), say("Second answer")]);
  for (const prompt of ["First task", "Second task"]) await project.run([prompt], { model });
  const { items } = JSON.parse((await project.run(["threads", "list", "--json"])).stdout);
  expect(items.map(({ name }) => name)).toEqual(["Second task", "First task"]);
  expect((await project.run(["threads", "show"])).stdout).toContain("> Second task\n\nSecond answer");
  expect((await project.run(["threads", "show", items[1].id])).stdout).toContain("First answer");
  expect((await project.run(["threads", "list", "--limit", "1"])).stdout).not.toContain("First");
});

test("/agent and /permissions change the session, and /new keeps only the agent", async () => {
  const home = { "agents/poet.yaml": "name: poet\ndescription: Rhymes\nprompt: Rhyme.\n" };
  const { workspace } = await tempProject({}, { home }).open();
  const [commands, session] = [await workspace.get("commands"), (await workspace.get("sessions")).create()];
  const input = {
    workspace,
    session: async () => session,
    dialogs: { interactive: false },
    signal: new AbortController().signal,
  };
  const chosen = (each) => [each.setting("agent"), each.setting("approvalMode")];
  await expect(commands.runSlash("/agent peot", input)).rejects.toThrow("poet");
  await expect(commands.runSlash("/permissions opne", input)).rejects.toThrow('Did you mean "open"?');
  for (const line of ["/agent poet", "/permissions Open"]) await commands.runSlash(line, input);
  expect(chosen(session)).toEqual(["poet", "open"]);
  expect(chosen((await commands.runSlash("/clear", input)).switchTo)).toEqual(["poet", "ask"]);
  expect((await commands.runSlash("/help", input)).text).toMatch(/^\/new +Start a new thread/m);
});
