import { expect, test } from "vitest";
import { withWellFormedText } from "../../../../plugins/models/models/well-formed.ts";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { ask, HELLO } from "../../../support/models.ts";
import { openSession, plugin } from "../../../support/plugins.ts";
import { tempProject } from "../../../support/project.ts";
import { anthropicDouble } from "../provider-anthropic/double.ts";

const HALF = "😀".slice(0, 1);
/** JSON.stringify escapes a surrogate only when it is alone. */
const LONE_SURROGATE = /\\ud[89a-f]/;

test("a lone surrogate is repaired in a summary request, and in the request that is rebuilt after it", async () => {
  const overflow = ({ json }) => json(400, { error: { code: "context_length_exceeded" } });
  const model = await scriptedModel([
    say("long ".repeat(4000)),
    overflow,
    say(`Summary ${HALF}`),
    say(`Summary ${HALF}`),
  ]);
  const { prompt } = await openSession(tempProject(), { model });
  await prompt(`First ${HALF}`);
  expect(await prompt(`Second ${HALF}`)).toEqual({ status: "done" });
  const [summary, rebuilt] = [model.requests[2], model.requests.at(-1)];
  expect(summary.tools).toBeUndefined();
  expect(summary.messages.at(-1).content).toContain("First \ufffd");
  expect(rebuilt.messages.at(-1).content).toMatch(/Summary \ufffd[^]*Second \ufffd/);
  expect(JSON.stringify(model.requests)).not.toMatch(LONE_SURROGATE);
});

test("a lone surrogate is repaired for Anthropic too, outside any run", async () => {
  const anthropic = await anthropicDouble();
  const { workspace } = await tempProject().open({ env: anthropic.env });
  const messages = [{ role: "user", text: `😀 ${HALF}` }];
  await ask(workspace, "claude-opus-5", { system: `Be ${HALF}`, messages, tools: [] });
  expect(anthropic.bodies()).toMatchObject([
    { system: [{ text: "Be \ufffd" }], messages: [{ content: [{ text: "😀 \ufffd" }] }] },
  ]);
});

test("a repaired request still starts with the previous one", async () => {
  const model = await scriptedModel([call("read_file", { path: "a.txt" })]);
  const { prompt } = await openSession(tempProject({ "a.txt": "alpha\n" }), { model });
  await prompt(`Cut ${HALF}`);
  const [first, second] = model.requests.map(({ messages }) => messages);
  expect(second.slice(0, first.length)).toEqual(first);
});

test("the repair returns the same objects at every step, so that their encoding stays cached", () => {
  const request = { ...HELLO, messages: [...HELLO.messages, { role: "user", text: HALF }] };
  const [first, second] = [withWellFormedText(request), withWellFormedText(request)];
  expect(first.messages[0]).toBe(request.messages[0]);
  expect(second.messages[1]).toBe(first.messages[1]);
  expect(second.tools).toBe(request.tools);
  expect(request.messages[1].text).toBe(HALF);
});

test("inspectOnce asks once for each model, ignores a failure, and asks again after the first reply", async () => {
  const home = plugin(
    "flaky",
    { contributes: { providers: [{ name: "flaky", description: "Fails at first." }] } },
    `
      let asked = 0;
      context.bind("providers", "flaky", {
        isConnected: async () => true,
        complete: async (id) => ({ text: "Hi", calls: [], finish: "stop", model: "flaky/" + id }),
        async inspect() {
          if (++asked === 1) throw new Error("The server is down.");
          return { contextWindow: asked };
        },
      });`,
  );
  const { workspace } = await tempProject({}, { home }).open();
  const windowOf = async (name) => {
    const model = await (await workspace.get("models")).open(name);
    await model.inspectOnce();
    return model.info.contextWindow;
  };
  expect(await Promise.all([windowOf("flaky/a"), windowOf("flaky/a")])).toEqual([undefined, undefined]);
  expect(await windowOf("flaky/b")).toBe(2);
  for (let replies = 0; replies < 2; replies++) {
    await ask(workspace, "flaky/a");
    expect(await windowOf("flaky/a")).toBe(3);
  }
});
