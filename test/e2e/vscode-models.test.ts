// VS Code's Language Model API, with a second extension that provides the models. The tests share one window.
import fs from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { call, say, startModelServer, together } from "../support/model-server.ts";
import { packagedFixture, until, useEditor } from "../support/vscode.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const LARGE = { id: "large", name: "Acme Large", maxInputTokens: 100_000 };
const SMALL = { id: "small", name: "Acme Small", maxInputTokens: 8000 };

/** The API's rule: the message after a reply's calls has their results, and nothing else. */
function answersEveryCall(messages) {
  const ids = ({ parts = [] } = {}, key) => parts.flatMap((part) => part[key] ?? []).join();
  return messages.every((message, index) => {
    const next = messages[index + 1];
    return (
      ids(message, "call") === ids(next, "result") && (!ids(next, "result") || next.parts.every((part) => part.result))
    );
  });
}

const steps = [];
const routes = { "/v1/models": [] };
const acme = await startModelServer(
  ({ body, json }) => {
    const isValid = answersEveryCall(body.messages) && body.messages.every(({ parts }) => parts.length);
    json(200, isValid ? (steps.shift() ?? say("OK")) : { error: { message: "Request Failed: 400 Invalid messages" } });
  },
  { routes, endpoints: ["/v1/reply"] },
);
const vsix = await packagedFixture("model-extension");
afterAll(() => acme.close());

const editor = useEditor({
  connected: false,
  files: { "a.txt": "plum\n", "dot.png": Buffer.from(PIXEL, "base64"), "long.txt": "many words here\n".repeat(1500) },
  env: { TEST_MODELS_URL: acme.url },
  extensions: [vsix],
  serverArgs: ["--enable-proposed-api", "sleepycode-tests.test-models"],
});
const shown = (text) => editor.chat.getByText(text).last().waitFor();
const idle = () => editor.chat.getByRole("button", { name: "Stop" }).waitFor({ state: "detached" });
const dialog = () => editor.page.locator(".monaco-dialog-box");
const lastRequest = () => acme.requests.at(-1);
const settings = () => JSON.parse(fs.readFileSync(join(editor.project.home, "settings.json"), "utf8"));
const changeSettings = (values) => editor.project.writeHome({ "settings.json": { ...settings(), ...values } });

async function exchange(prompt, answer, ...before) {
  steps.push(...before, say(answer));
  await editor.ask(prompt);
  await shown(answer);
  await idle();
}

test("the first run offers VS Code's models, and asks for consent once", async () => {
  const connect = () => editor.chat.locator('[data-login="vscode"]').click();
  await editor.openChat();
  await editor.chat.locator('[data-login="vscode"]').waitFor();
  await editor.screenshot("models-first-run");
  await connect();
  await shown(/No extension in this VS Code window provides a language model/);
  await editor.screenshot("models-none");

  routes["/v1/models"] = [LARGE, SMALL];
  await editor.ask("/login vscode");
  await editor.pick("Acme Large (acme)");
  await dialog()
    .getByText(/the files that its agent reads/)
    .waitFor();
  await editor.screenshot("models-consent");
  await editor.confirm("Cancel");
  await shown(/was not allowed to use Acme Large/);
  expect(acme.requests).toEqual([]);

  await editor.chat.getByRole("button", { name: "Try again", exact: true }).click();
  await editor.pick("Acme Large (acme)");
  await editor.confirm("Allow");
  await shown(/Your model is now vscode\/acme\/large/);
  await editor.screenshot("models-connected");
});

test("a thread has its instructions, tools, images and token counts", async () => {
  await editor.newChat();
  const reads = together(call("read_file", { path: "a.txt" }), call("read_file", { path: "dot.png" }));
  await exchange("Describe @dot.png and a.txt", "A plum and a dot.", reads);
  const { messages, tools } = lastRequest();
  expect(tools).toContain("edit_file");
  expect(messages.map(({ role }) => role)).toEqual(["User", "Assistant", "User", "User"]);
  expect(messages[0].parts[0].text).toMatch(/^<instructions>[^]*SleepyCode/);
  expect(messages[2].parts[0].text).toContain("plum");
  for (const { parts } of [messages[0], messages[3]]) expect(parts.at(-1)).toMatchObject({ image: "image/png" });
  expect(editor.project.events("assistant").at(-1).usage).toMatchObject({
    output: 11,
    estimated: true,
    cost: expect.any(Number),
  });
  await until("the share of the window", async () =>
    /^[1-9]\d?%/.test(await editor.chat.locator(".stats").innerText()),
  );
  await editor.screenshot("models-thread");
});

// Before 1.127, VS Code does not pass a cancellation on to the model's extension once the request has started.
test("text streams, and Stop ends the run while the extension is still answering", async () => {
  steps.push({ text: "Half of an answer", hangs: true });
  await editor.ask("Go on");
  await shown("Half of an answer");
  await editor.chat.getByRole("button", { name: "Stop" }).click();
  await shown("Stopped.");
  expect(editor.project.events("assistant").at(-1)).toMatchObject({ text: "Half of an answer", finish: "cancelled" });
});

test.each([
  [{ code: "Blocked", message: "Too many requests" }, /Acme Large.*blocked the request: Too many requests/],
  [{ name: "ChatQuotaExceeded", message: "No credits are left" }, /quota for Acme Large.*No credits are left/],
  [{ code: "NotFound", message: "Retired" }, /VS Code has no model "acme\/large"/],
  [{ message: "Request Failed: 401 Token expired" }, /Sign in to that model's extension again/],
  [{ message: "Something odd" }, /Acme Large.*failed: Something odd/],
])("the failure %j is explained, and not sent again", async (error, words) => {
  const before = acme.requests.length;
  steps.push({ error });
  await editor.ask("Try");
  await shown(words);
  await idle();
  expect(acme.requests).toHaveLength(before + 1);
  await editor.screenshot("models-failure");
});

test("a temporary failure is retried, and a reply that reached its limit is continued", async () => {
  const cutOff = { text: "The first part", error: { message: "Response too long." } };
  await exchange("Again", "The second part", { error: { message: "Request Failed: 503 Busy" } }, cutOff);
  expect(editor.project.events("assistant").at(-2)).toMatchObject({ finish: "length" });
});

test("the picker shows the windows, and a thread is compacted to fit a smaller one", async () => {
  await exchange("Read long.txt", "It is long.", call("read_file", { path: "long.txt" }));
  await editor.chat.locator("#pick-model").click();
  await editor.chat
    .getByRole("group", { name: "vscode" })
    .getByText(/^8,000 tokens; unpriced, estimated at \$/)
    .waitFor();
  await editor.screenshot("models-picker");
  await editor.pickInChat("Acme Small (acme)");
  await editor.chat.locator("#pick-model").getByText("acme/small").waitFor();
  await editor.chat.locator("#composer:focus").waitFor();
  const before = acme.requests.length;
  await editor.ask("Now be brief");
  await until(
    "a compaction",
    () => editor.project.events("compaction").length && editor.project.events().at(-1).type === "run-end",
  );
  expect(editor.project.events("run-end").at(-1).status).toBe("done");
  for (const { model, messages } of acme.requests.slice(before)) {
    expect(model).toBe("small");
    expect(JSON.stringify(messages).length).toBeLessThan(SMALL.maxInputTokens * 3);
  }
});

test("the terminal says why it has no model, and uses another provider once there is one", async () => {
  const { project, model } = editor;
  expect((await project.run(["Hello"])).stderr).toMatch(
    /works only in SleepyCode's chat in VS Code[^]*sleepycode login/,
  );
  changeSettings({ endpoints: { lab: { baseUrl: model.url } } });
  model.add(call("read_file", { path: "a.txt" }), say("Begun in the terminal."));
  expect(await project.run(["Read a.txt"])).toMatchObject({ status: 0, stdout: "Begun in the terminal.\n" });
});

test("a thread that another model began goes on with a VS Code model", async () => {
  await editor.ask(
    `/threads open ${
      editor.project
        .logs()
        .at(-1)
        .match(/([^/\\]+)\.jsonl$/)[1]
    }`,
  );
  await shown("Begun in the terminal.");
  await editor.ask("/model vscode/acme/large");
  await shown(/This thread now uses vscode\/acme\/large/);
  await exchange("And now?", "Finished in the editor.");
  expect(JSON.stringify(lastRequest().messages)).toMatch(/read_file.*plum.*Begun in the terminal.*And now/);
});

test("a scheduled task and completions send nothing to VS Code's models", async () => {
  const { project, model, page } = editor;
  const before = acme.requests.length;
  model.add(say("Nothing to report."));
  const at = new Date(Date.now() + 3000).toISOString().slice(0, 19).replace("T", " ");
  project.writeHome({
    "tasks/once.yaml": { prompt: "Look around.", setup: "true", dir: project.root, timezone: "UTC", at },
  });
  changeSettings({ autocompleteEnabled: true, prices: { "vscode/*": { input: 0, output: 0 } } });
  await until("the task's request", () => JSON.stringify(model.requests.at(-1)).includes("Look around."));
  await editor.openFile("a.txt");
  await page.getByRole("button", { name: /inline completions are on/ }).waitFor();
  await page.keyboard.type("pear", { delay: 30 });
  await page.getByRole("button", { name: /not used for completions while you type/ }).waitFor();
  await editor.command("File: Revert File");
  expect(acme.requests).toHaveLength(before);
});

test("after a reload, a request waits for models that arrive late, and needs no new consent", async () => {
  // A run with one of these models cannot move to the background.
  changeSettings({ keepRunsOnClose: true });
  steps.push({ text: "Cut off", hangs: true });
  await editor.ask("Take your time");
  await shown("Cut off");
  await editor.chat.locator(".keep-running").waitFor({ state: "detached" });
  routes["/v1/models"] = [];
  await editor.reload();
  await editor.openChat();
  await shown(/its window closed.*works only inside VS Code/);
  changeSettings({ keepRunsOnClose: undefined });
  await editor.newChat();
  steps.push(say("Here after all."));
  await editor.ask("Are you there?");
  await editor.chat.getByRole("button", { name: "Stop" }).waitFor();
  let searches = 0;
  Object.defineProperty(routes, "/v1/models", { get: () => (++searches > 2 ? [LARGE] : []) });
  await shown("Here after all.");
  expect(await dialog().count()).toBe(0);
  await idle();

  await editor.ask("/model vscode/acme/small");
  await shown(/This thread now uses vscode\/acme\/small/);
  await editor.ask("And you?");
  await shown(/VS Code has no model "acme\/small"/);
});

test("doctor's conversation keeps the API's rules, and disconnecting clears the default", async () => {
  await editor.newChat();
  await editor.ask("/doctor vscode/acme/large");
  await shown(/vscode\/acme\/large .* was tested/);
  await shown(/100,000 tokens/);
  await editor.screenshot("models-doctor");
  await editor.ask("/logout vscode");
  await shown("Disconnected vscode.");
  expect(Object.keys(settings())).toEqual(["endpoints", "autocompleteEnabled", "prices"]);
});
