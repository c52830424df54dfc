import { expect, test } from "vitest";
import { call, scriptedModel } from "../../../support/model-server.ts";
import { ask, HELLO, noticesOf, refuse } from "../../../support/models.ts";
import { tempProject } from "../../../support/project.ts";

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const imagesIn = (body) => JSON.stringify(body.messages).split("data:image").length - 1;
const pictured = (text) => ({ role: "user", text, images: [{ mediaType: "image/png", base64: PNG }] });

test.each([
  [400, "unknown variant `image_url`, expected `text`"],
  [404, "No endpoints found that support image input"],
  [500, "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj"],
])("a model that refuses an image with %s continues without it, and both sides are told", async (status, message) => {
  const model = await scriptedModel([
    call("read_file", { path: "a.png" }),
    refuse(status, { message }),
    call("list_directory"),
  ]);
  const project = tempProject({ "a.png": Buffer.from(PNG, "base64") });
  expect((await project.run(["Look at a.png"], { model })).status).toBe(0);
  expect(model.requests.map(imagesIn)).toEqual([0, 1, 0, 0]);
  expect(model.toolResults()[0]).toContain("It was removed");
  expect(noticesOf(project)).toEqual([expect.stringContaining("without the image")]);
});

test("an old image that is refused does not cost the new one, and another refusal costs none", async () => {
  const model = await scriptedModel([
    refuse(400, { message: "Bad role" }),
    refuse(400, { message: "Could not process image" }),
  ]);
  const { workspace } = await tempProject().open({ model });
  const request = { ...HELLO, messages: [pictured("Old"), pictured("New")] };
  await expect(ask(workspace, undefined, request)).rejects.toThrow("Bad role");
  await ask(workspace, undefined, request);
  expect(model.requests.map(imagesIn)).toEqual([2, 2, 1]);
  expect(model.requests[2].messages.at(-1).content).toHaveLength(2);
});
