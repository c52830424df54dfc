// One thread passes through every kind of client.
import { expect, test } from "vitest";
import { connectClient } from "../support/acp.ts";
import { call, say } from "../support/model-server.ts";
import { openTerminal } from "../support/terminal.ts";
import { until, useEditor } from "../support/vscode.ts";

const editor = useEditor({ files: { "notes.txt": "start\n" } });
const shown = (text) => editor.chat.locator(".log").getByText(text).first().waitFor();
const add = (last, word) => call("edit_file", { path: "notes.txt", old_string: last, new_string: `${last}\n${word}` });

/** Adds a step that waits until it is released. */
function held() {
  let release;
  const gate = new Promise((resolve) => (release = resolve));
  editor.model.add(() => gate);
  return release;
}

test("a thread goes from the CLI to VS Code, to an ACP client and back to the terminal", async () => {
  const { model, project } = editor;
  const chat = await editor.openChat();
  await editor.command("SleepyCode: Show Threads");

  // The CLI begins it. VS Code watches, and answers the approval that the CLI pauses for.
  model.add({ ...call("read_file", { path: "notes.txt" }), text: "Reading in the CLI." });
  let release = held();
  const run = project.start(["Begin in the CLI"], { model });
  await editor.row("Threads", /^Begin in the CLI, running/).click();
  await shown("Reading in the CLI.");
  await shown("Running in a terminal");
  release(add("start", "cli"));
  expect((await run.done).status).toBe(3);
  model.add(say("Approved in the editor."));
  await chat.getByRole("button", { name: "Accept", exact: true }).click();
  await shown("Approved in the editor.");

  // VS Code continues it, and meanwhile a message from another client joins its queue.
  const client = await connectClient(project, { model });
  const { sessions } = await client.agent.request("session/list", { cwd: project.root });
  const asked = model.requests.length;
  release = held();
  await editor.ask("Go on in the editor");
  await until("the editor's request", () => model.requests.length > asked);
  const session = await client.load(sessions[0].sessionId);
  const queued = session.prompt("Queued over ACP");
  await editor.chat.locator(".queue").getByText("Queued over ACP").waitFor();
  model.add(say("Took the queued message."));
  release(say("Answered in the editor."));
  expect(await queued).toEqual({ stopReason: "end_turn" });
  await until("the client to be told", () => client.text().includes("Answered in the editor."));
  await editor.row("Threads", /^Begin in the CLI, running/).waitFor({ state: "detached" });
  expect(client.text()).toMatch(/Reading in the CLI[^]*Approved in the editor/);

  // The ACP client continues it, while VS Code watches.
  release = held();
  model.add(say("Finished over ACP."));
  const turn = session.prompt("Go on over ACP");
  await shown("Running in an ACP client");
  release(add("cli", "acp"));
  expect(await turn).toEqual({ stopReason: "end_turn" });
  await shown("Finished over ACP.");
  expect(await client.leave()).toBe(0);

  // The REPL shows all of it, and sends the last message.
  const terminal = openTerminal(project, [], { model });
  await terminal.sees(/Begin in the CLI[^]*Answered in the editor[^]*Finished over ACP[^]*approval: ask/);
  model.add(say("Ended in the REPL."));
  terminal.enter("End in the REPL");
  await shown("Ended in the REPL.");

  const prompts = ["Begin in the CLI", "Go on in the editor", "Queued over ACP", "Go on over ACP", "End in the REPL"];
  expect(project.read("notes.txt")).toBe("start\ncli\nacp\n");
  expect(project.logs()).toHaveLength(1);
  expect(project.events("user").map(({ text }) => text)).toEqual(prompts);
  expect(JSON.stringify(model.requests.at(-1).messages)).toMatch(new RegExp(prompts.join(".*")));
  const numbers = project.events().flatMap(({ seq }) => seq ?? []);
  expect(numbers).toEqual(numbers.map((_, index) => index + 1));
  expect((await project.run(["threads", "export"])).stdout).toMatch(new RegExp(prompts.join("[^]*")));
});
