// Each file in fixtures/homes is a home that a release made. Every later version must open it, whole.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scriptedModel } from "./support/model-server.ts";
import { tempProject, writeFiles } from "./support/project.ts";

const HOMES = join(import.meta.dirname, "fixtures/homes");

test.each(readdirSync(HOMES))("the home of %s opens", async (file) => {
  const project = tempProject();
  const { key } = (await project.open()).workspace;
  const places = { root: project.root, home: project.home, key };
  const local = (text) => text.replace(/\{(root|home|key)\}/g, (_, name) => JSON.stringify(places[name]).slice(1, -1));
  for (const [path, text] of Object.entries(JSON.parse(readFileSync(join(HOMES, file), "utf8")))) {
    const [, folder, rest] = /^(\w+)\/(.*)/.exec(local(path));
    writeFiles(folder === "home" ? project.home : project.root, { [rest]: Buffer.from(local(text), "latin1") });
  }
  const json = async (...args) => JSON.parse((await project.run([...args, "--json"])).stdout);

  const threads = await json("threads", "list");
  expect(threads).toMatchObject({
    items: [{ name: "The word", pinned: true }, { status: "waiting" }, {}],
    problems: [],
  });
  expect(await json("trust", "--list")).toMatchObject({ trusted: true, items: [] });
  expect((await json("tasks", "history")).items).toMatchObject([{ name: "nightly", status: "done" }]);
  expect((await json("skills", "list")).items).toContainEqual(expect.objectContaining({ name: "tidy" }));
  expect((await json("mcp", "list")).items).toMatchObject([{ name: "notes" }]);
  expect((await project.run(["usage", "--days", "36500"])).stdout).toContain("custom/scripted");
  expect(await (await (await project.open()).workspace.get("secrets")).get("LAB_KEY")).toBe("not-a-real-key");

  const [{ id: edited }, { id: waiting }] = threads.items;
  expect((await project.run(["undo", "--thread", edited])).status).toBe(0);
  expect(project.read("a.txt")).toBe("before\n");
  const model = await scriptedModel();
  expect((await project.run(["--thread", edited, "Go on"], { model })).status).toBe(0);
  expect(JSON.stringify(model.requests[0].messages)).toMatch(/Change the word.*Changed\./);
  // The first approval is of the path in the folder where the home was made, so it asks again.
  for (const status of [3, 0])
    expect((await project.run(["approve", "--thread", waiting], { model })).status).toBe(status);
  expect(project.read("b.txt")).toBe("approved\n");
});
