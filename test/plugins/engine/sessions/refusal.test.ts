import { expect, test } from "vitest";
import { scriptedModel } from "../../../support/model-server.ts";
import { plugin } from "../../../support/plugins.ts";
import { tempProject } from "../../../support/project.ts";

const guard = (body) =>
  plugin(
    "guard",
    { contributes: { toolGuards: [{ name: "g" }] } },
    `context.bind("toolGuards", "g", () => undefined); ${body}`,
    ".sleepycode/plugins",
  );

test("a run that is refused because of a settings problem offers that problem's actions", async () => {
  const [project, model] = [tempProject(guard("")), await scriptedModel()];
  await project.run(["trust", "-y"]);
  project.write(guard("// Changed after it was trusted."));
  const { workspace } = await project.open({ model });
  const session = (await workspace.get("sessions")).create();
  await expect(session.send({ kind: "prompt", text: "Hello" })).rejects.toMatchObject({
    record: { code: "config.broken-settings", command: "trust" },
  });
  expect(model.requests).toEqual([]);
});
