import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scriptedModel } from "../../../support/model-server.ts";
import { ask, slash } from "../../../support/models.ts";
import { tempProject } from "../../../support/project.ts";

test("login connects an endpoint whose key stays with that server, and logout forgets both", async () => {
  const first = await scriptedModel([], { routes: { "/v1/models": { data: [{ id: "a" }, { id: "org/b" }] } } });
  const second = await scriptedModel();
  const stored = new Map();
  const store = {
    get: async (name) => stored.get(name),
    set: async (...entry) => stored.set(...entry),
    delete: async (name) => stored.delete(name),
  };
  const project = tempProject();
  const { workspace } = await project.open({ services: { "host-secrets": store } });

  await slash(workspace, "/login endpoint", { answers: [new URL(first.url).origin, " first-key ", "org/b"] });
  await ask(workspace);
  expect([first.requests[0].model, first.requests[0].headers.authorization]).toEqual(["org/b", "Bearer first-key"]);
  expect(readFileSync(join(project.home, "settings.json"), "utf8")).not.toContain("first-key");

  await workspace.saveSetting(["endpoints", "server", "baseUrl"], second.url);
  await ask(workspace);
  expect(second.requests[0].headers.authorization).toBeUndefined();

  await workspace.saveSetting(["endpoints", "server", "baseUrl"], first.url);
  await slash(workspace, "/logout server");
  expect(stored.size).toBe(0);
  await expect(ask(workspace)).rejects.toMatchObject({ record: { code: "config.no-model", command: "login" } });
});

test("login works from a script, and saves nothing for a server that is not there", async () => {
  const [server, gone] = [await scriptedModel(), await scriptedModel()];
  const project = tempProject();
  expect((await project.run(["login", "endpoint", "--url", server.url, "--name", "lab"])).stdout).toContain(
    "lab/scripted",
  );
  gone.close();
  const failed = await project.run(["login", "endpoint", "--url", gone.url, "--model", "x"]);
  expect([failed.status, failed.stderr]).toEqual([2, expect.stringContaining("Nothing was saved")]);
  expect((await project.run(["Hello"])).stdout.trim()).toBe("Done.");
});
