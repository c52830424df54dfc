import { expect, test } from "vitest";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";

const append = (word) => call("run_command", { command: `echo ${word} >> marker` });

test("approve runs the waiting call once, and the next one asks again", async () => {
  const project = tempProject();
  const model = await scriptedModel([append("one"), append("two"), say("Both done.")]);
  const paused = await project.run(["Go on"], { model });
  expect(paused).toMatchObject({ status: 3, stderr: expect.stringContaining("sleepycode approve") });
  expect(project.has("marker")).toBe(false);
  // -y answers a confirmation, and must not open the rest of the run.
  expect((await project.run(["approve", "-y"], { model })).status).toBe(3);
  expect(project.read("marker")).toBe("one\n");
  expect(await project.run(["approve"], { model })).toMatchObject({ status: 0, stdout: "Both done.\n" });
  expect(project.read("marker")).toBe("one\ntwo\n");
  expect(await project.run(["approve"], { model })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("No approval is waiting"),
  });
});

test("reject sends the model the note, in the thread that is named", async () => {
  const project = tempProject();
  const model = await scriptedModel([append("one"), say("Other thread.")]);
  await project.run(["Go on"], { model });
  const [{ id }] = project.events("thread");
  await project.run(["Something else"], { model });
  expect((await project.run(["reject", "--thread", id, "use", "printf", "-- it's safer"], { model })).status).toBe(0);
  expect(model.lastToolResult()).toMatch(/rejected.*use printf -- it's safer$/);
  expect(project.has("marker")).toBe(false);
});

test("a note with an approval reaches the model after the call's result, and stays there", async () => {
  const project = tempProject();
  const model = await scriptedModel([append("one"), say("Noted."), say("Again.")]);
  await project.run(["Go on"], { model });
  expect((await project.run(["approve", "use printf", "next time"], { model })).status).toBe(0);
  expect(project.read("marker")).toBe("one\n");
  expect(project.events("approval")).toMatchObject([{ approved: true, note: "use printf next time" }]);
  const { messages } = model.requests.at(-1);
  expect(messages.slice(-2)).toMatchObject([
    { role: "tool" },
    { role: "user", content: expect.stringMatching(/^I approved .*echo one.*\nuse printf next time$/) },
  ]);
  await project.run(["--continue", "More"], { model });
  expect(model.requests.at(-1).messages.slice(0, messages.length)).toEqual(messages);
});

test("while another client is using the thread, approve does not say that it approved", async () => {
  const project = tempProject();
  const model = await scriptedModel([append("one")]);
  await project.run(["Go on"], { model });
  const { workspace } = await project.open();
  await (await workspace.get("threads")).open(project.events("thread")[0].id).lock();
  const { stdout, stderr } = await project.run(["approve"], { model });
  expect([stderr.includes("in use by"), (stdout + stderr).includes("Approved")]).toEqual([true, false]);
});

test("a rule added while the run waited outranks the approval", async () => {
  const project = tempProject();
  const model = await scriptedModel([append("one")]);
  await project.run(["Go on"], { model });
  project.writeHome({ "settings.json": { commandDenylist: ["echo"] } });
  await project.run(["approve"], { model });
  expect(model.lastToolResult()).toContain("commandDenylist");
  expect(project.has("marker")).toBe(false);
});

test("with no thread, it says so", async () => {
  expect(await tempProject().run(["reject"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no thread"),
  });
});
