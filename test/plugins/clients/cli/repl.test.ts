import { describe, expect, test } from "vitest";
import { connectClient } from "../../../support/acp.ts";
import { call, chunk, say, scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";
import { hasTerminal, openTerminal } from "../../../support/terminal.ts";
import { group, linesOf, LOG, withHooks } from "../../extensions/hooks/rig.ts";
import { held, IDLE, openRepl, userTexts } from "./repl.ts";

const ASKING = "[y] yes";
const write = call("write_file", { path: "a.txt", content: "new\n" });

describe.runIf(hasTerminal)("the REPL", () => {
  test("opens the last thread, keeps history and scrollback through a resize, and exits cleanly", async () => {
    const project = tempProject();
    await project.run(["First task"], { model: await scriptedModel([say("First answer")]) });
    const long = Array.from({ length: 40 }, (_, index) => `Paragraph ${index} 漢字`).join("\n\n");
    const { terminal } = await openRepl(project, [say(`**Bold** \x1b]0;owned\x07\x1b[2Jstart\n\n${long}`)]);
    await terminal.sees(/› First task\s+First answer/);
    terminal.press("Up", "Enter");
    await terminal.sees(/Paragraph 39[^]*\/help/);
    terminal.resize(40, 20);
    // tmux rewraps before it tells the program, so a key pressed at once would be drawn at the old width.
    await terminal.sees(/^─{40}$/m);
    terminal.enter("/exit");
    await terminal.exits(0);
    expect(userTexts(project)).toEqual(["First task", "First task"]);
    expect(terminal.text()).toMatch(/before-launch[^]*Bold start/);
    expect(terminal.text().match(/Paragraph \d+ 漢字/g)).toEqual(long.split("\n\n"));
    expect(terminal.text()).not.toContain("───");
    expect(terminal.raw()).not.toMatch(/\x1b\]0;|\x1b\[[23]J/);
  });

  test("shows a coloured diff, takes a note with a rejection, and approves by a letter and Enter", async () => {
    const project = tempProject();
    const { terminal, model } = await openRepl(project, [write, write, say("Written.")], { env: { NO_COLOR: "" } });
    terminal.enter("Write it");
    await terminal.sees(ASKING);
    expect(terminal.text("-e")).toContain("\x1b[32m+new");
    terminal.enter("r");
    await terminal.sees("instead?");
    terminal.enter("try once more");
    await terminal.sees(/rejected[^]*\[y\] yes/);
    expect(model.lastToolResult()).toContain("try once more");
    expect(project.has("a.txt")).toBe(false);
    terminal.enter("y");
    await terminal.sees("Written.");
    expect(project.read("a.txt")).toBe("new\n");
  });

  test("shows each segment that policy judged, and a message being typed answers nothing", async () => {
    const segments = [
      { text: "git status", risk: "R0", allowed: true },
      { text: "touch marker", risk: "R3", allowed: false },
    ];
    const verdict = JSON.stringify({ action: "ask", risk: "R3", by: "rule:mine", reason: "My rule.", segments });
    const home = {
      "plugins/rules/plugin.yaml": { id: "rules", apiVersion: 1, main: "index.mjs", provides: ["policy"] },
      "plugins/rules/index.mjs": `export const activate = (context) => context.provide("policy", { judge: async () => (${verdict}) });`,
    };
    const project = tempProject({}, { home });
    const { step, release } = held(call("run_command", { command: "git status && touch marker" }));
    const { terminal } = await openRepl(project, [step]);
    terminal.enter("Look around");
    await terminal.sees("Thinking");
    terminal.type("draft ");
    await terminal.sees("draft");
    release();
    await terminal.sees("A question is waiting");
    await terminal.sees(/allowed +git status.*\n.*needs approval +touch marker/);
    expect(terminal.text()).not.toMatch(/\bR[0-5]\b/);
    terminal.type("yay");
    await terminal.sees("draft yay");
    terminal.press("C-u");
    await terminal.sees(ASKING);
    terminal.press("Escape");
    await terminal.sees("Stopped.");
    expect(project.has("marker")).toBe(false);
  });

  test.each([
    ["y", "ou picked the wrong file"],
    ["a", " better name, please"],
  ])("a lone %s and a pause answers nothing, and goes on as a message", async (first, rest) => {
    const project = tempProject();
    const { terminal } = await openRepl(project, [write]);
    terminal.enter("Write it");
    await terminal.sees(ASKING);
    terminal.type(first);
    await terminal.sees(`> ${first}`);
    await new Promise((resolve) => setTimeout(resolve, 1500));
    terminal.type(rest);
    await terminal.sees(first + rest);
    expect([project.has("a.txt"), project.events("approval")]).toEqual([false, []]);
  });

  test("Enter steers the running turn and Tab queues the next", async () => {
    const project = tempProject();
    const { step, release } = held(call("list_directory", { path: "." }));
    const { terminal, model } = await openRepl(project, [step, say("Steered."), say("Followed up.")]);
    terminal.enter("Begin work");
    await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBe(1);
    terminal.type("afterwards");
    terminal.press("Tab");
    terminal.enter("meanwhile");
    await terminal.sees(/queued: afterwards\s+steering: meanwhile/);
    release();
    await terminal.sees(/› meanwhile\s+Steered.\s+› afterwards\s+Followed up./);
  });

  test("a queued message that is given back attaches its file once, and a refused answer is asked for again", async () => {
    const project = tempProject({ "a.txt": "the text of a", ".env": "KEY=1" });
    const { step } = held(say("Never"));
    const { terminal, model } = await openRepl(project, [step, call("ask_user", { question: "Which file?" })]);
    terminal.enter("Work");
    await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBe(1);
    terminal.enter("See @a.txt now");
    await terminal.sees("steering: See");
    terminal.press("C-c");
    await terminal.sees(/Stopped.[^]*─\nSee @a.txt now/);
    terminal.press("Enter");
    await terminal.sees("Which file?");
    expect(JSON.stringify(model.requests[1].messages).match(/the text of a/g)).toHaveLength(1);
    terminal.enter("It is @.env here");
    await terminal.sees(/credential[^]*Which file\?/);
    terminal.enter("It is @a.txt here");
    await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBe(3);
    expect(model.lastToolResult()).toContain("the text of a");
  });

  test("streams, stops on Ctrl-C, gives a queued message back and continues", async () => {
    const project = tempProject();
    const stall = ({ res }) =>
      void res.writeHead(200, { "content-type": "text/event-stream" }).write(chunk({ content: "Half a thought" }));
    const { terminal } = await openRepl(project, [stall, say("The rest.")]);
    terminal.enter("Think hard");
    await terminal.sees("Half a thought");
    terminal.type("unsent");
    terminal.press("Tab");
    await terminal.sees("queued: unsent");
    terminal.press("C-c");
    await terminal.sees(/Stopped.[^]*─\nunsent/);
    terminal.press("C-c");
    terminal.enter("/continue");
    await terminal.sees(/The rest.[^]*\/help/);
    terminal.press("C-c", "C-c");
    await terminal.exits(0);
    expect(userTexts(project)).toEqual(["Think hard"]);
  });

  test("sends a paste whole, completes commands and paths, and runs slash commands", async () => {
    const project = tempProject({ "src/main.ts": "" });
    const { terminal } = await openRepl(project, [say("Got it."), write, say("Unasked.")]);
    terminal.paste("all:\n\tmake it\nsee ");
    terminal.type("@src/m");
    await terminal.sees("main.ts");
    terminal.press("Tab", "Enter");
    await terminal.sees("Got it.");
    expect(userTexts(project)).toEqual(["all:\n\tmake it\nsee @src/main.ts"]);
    terminal.enter("/nwe");
    await terminal.sees('Did you mean "/new"?');
    terminal.enter("/new");
    await terminal.sees("Started a new thread.");
    terminal.type("/permi");
    await terminal.sees("Show the rules");
    terminal.press("Enter");
    await terminal.sees("Recommended.");
    terminal.press("Down", "Enter");
    await terminal.sees("approval: auto-edits");
    terminal.enter("/etc/hosts is wrong");
    await terminal.sees("Unasked.");
    terminal.enter("/quit");
    await terminal.exits(0);
    expect(userTexts(project)).toEqual(["/etc/hosts is wrong"]);
    expect(project.has("a.txt")).toBe(true);
  });

  test("offers trust, says how to connect a model, and reloads settings", async () => {
    const project = tempProject({ ".sleepycode/settings.json": { approvalMode: "auto-edits" } });
    const terminal = openTerminal(project);
    await terminal.sees("approvalMode: auto-edits");
    await terminal.sees(/settings.json\s+Trust this folder\? \[y\/N\]/);
    terminal.enter("/keys");
    await terminal.sees(/Trust this folder\? \[y\/N\][^]*queued: \/keys/);
    terminal.enter("y");
    await terminal.sees("How do you want to connect a model?");
    terminal.press("Escape");
    await terminal.sees(/› \/keys[^]*no model · build · approval: auto-edits/);
    terminal.enter("Hello");
    await terminal.sees("Run /login now? [y/N]");
    terminal.enter("/threads");
    await terminal.sees("› /threads");
    project.writeHome({ "settings.json": "{ broken" });
    await terminal.sees(/error: .*settings.json:1/);
    terminal.press("C-d");
    await terminal.exits(0);
  });

  test("a new user connects a server and is answered, with the window's use and the cost", async () => {
    const listed = { id: "scripted", context_length: 10_000, pricing: { prompt: "0.000003", completion: "0.000015" } };
    const model = await scriptedModel(
      [{ text: "Hello there.", usage: { prompt_tokens: 2900, completion_tokens: 100 } }],
      {
        routes: { "/v1/models": { data: [listed] } },
      },
    );
    const terminal = openTerminal(tempProject());
    await terminal.sees("How do you want to connect a model?");
    terminal.enter("compatible");
    await terminal.sees("base URL");
    terminal.press("C-e", "C-u");
    terminal.type(model.url);
    await terminal.sees(`> ${model.url}`);
    terminal.press("Enter");
    await terminal.sees("API key");
    terminal.press("Enter");
    await terminal.sees(IDLE);
    terminal.enter("Hi");
    await terminal.sees(/Hello there[^]*3k\/10k \(30%\) · \$0\.0102/);
  });

  test("a command group's name shows its list, and a message typed at an approval does not answer it", async () => {
    const project = tempProject({ "b.txt": "", "b.txt.old": "" });
    const { terminal } = await openRepl(project, [write, say("Written.")]);
    terminal.type("/mcp");
    await terminal.sees("/mcp remove");
    terminal.press("Enter");
    await terminal.sees("There are no MCP servers.");
    terminal.type("Copy @b.tx");
    await terminal.sees("b.txt.old");
    terminal.type("t");
    await expect.poll(terminal.text, { timeout: 30_000 }).not.toContain("b.txt.old");
    terminal.press("Enter");
    await terminal.sees(ASKING);
    terminal.type("maybe not");
    await terminal.sees(/A question is waiting[^]*maybe not/);
    expect(project.has("a.txt")).toBe(false);
    terminal.press("C-u", "y", "Enter");
    await terminal.sees("Written.");
  });

  test("a message that starts with an answer's letter answers nothing, and a question waits for a draft", async () => {
    const project = tempProject();
    const { step, release } = held(call("ask_user", { question: "Which colour?", options: ["red", "blue"] }));
    const { terminal, model } = await openRepl(project, [write, step, say("Painted.")]);
    terminal.enter("Write it");
    await terminal.sees(/\[y\] yes[^]*To write a message instead/);
    for (const message of ["yes, but later", "add a test", "no wait", "rename it", " y"]) {
      terminal.enter(message);
      await terminal.sees(new RegExp(`\\[y\\] yes[^]*steering: ${message.trim()}\\s`));
    }
    expect(project.has("a.txt")).toBe(false);
    terminal.enter("yes");
    await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBe(2);
    expect(project.has("a.txt")).toBe(true);
    terminal.type("I like ");
    await terminal.sees("I like");
    release();
    await terminal.sees("A question is waiting");
    terminal.enter("red");
    await terminal.sees("Something else");
    terminal.press("Down", "Enter");
    await terminal.sees("Painted.");
    expect(model.lastToolResult()).toContain("blue");
    expect(userTexts(project).at(-1)).toBe("I like red");
  });

  test("a prompt that hooks hold up or block comes back, and /clear and a closed window end a session", async () => {
    const log = group("", LOG);
    const check = 'case "$(cat)" in *SLOW*) touch slow; sleep 600;; *FORBID*) exit 2;; esac';
    const project = withHooks({
      SessionStart: log,
      SessionEnd: log,
      UserPromptSubmit: group("", check),
      Notification: group("", "until [ -f seen ]; do sleep 0.05; done"),
    });
    const { terminal, model } = await openRepl(project, [held().step, write, say("Answered.")]);
    terminal.enter("SLOW one");
    await expect.poll(() => project.has("slow"), { timeout: 30_000 }).toBe(true);
    terminal.press("Escape");
    await terminal.sees(/The message was not sent[^]*^SLOW one/m);
    terminal.press("C-u");
    terminal.enter("FORBID this");
    await terminal.sees(/blocked the prompt[^]*^FORBID this/m);
    terminal.press("C-u");
    terminal.enter("Work");
    await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBe(1);
    terminal.enter("/clear");
    await terminal.sees("Continue the run in the background?");
    terminal.enter("n");
    await terminal.sees("Started a new thread.");
    terminal.enter("Again");
    await terminal.sees(ASKING);
    terminal.enter("y");
    // The turn ends although the notification is still open.
    await expect.poll(() => project.events("run-end").at(-1)?.status, { timeout: 30_000 }).toBe("done");
    project.write({ seen: "" });
    const events = () =>
      linesOf(project, "log.jsonl").map((each) => `${each.hook_event_name} ${each.source ?? each.reason}`);
    terminal.close();
    await expect
      .poll(() => events().toSorted(), { timeout: 30_000 })
      .toEqual(["SessionEnd clear", "SessionEnd prompt_input_exit", "SessionStart clear", "SessionStart startup"]);
  });

  test("completes a skill by its name, and a file by any part of its path unless it is ignored", async () => {
    const project = tempProject(
      { "src/deep/my notes.txt": "kept words", "out/notes.txt": "", ".gitignore": "out\n" },
      {
        git: true,
        home: { "skills/haiku/SKILL.md": "---\nname: haiku\ndescription: Writes poems\n---\nCount syllables." },
      },
    );
    const { terminal, model } = await openRepl(project, [say("A poem.")]);
    terminal.type("/skill ha");
    await terminal.sees(/→ haiku +Writes poems/);
    terminal.press("Escape");
    await expect.poll(terminal.text).not.toContain("Writes poems");
    terminal.press("C-u");
    terminal.type("/hai");
    await terminal.sees(/→ \/skill haiku/);
    terminal.press("Tab");
    terminal.type("on @note");
    await terminal.sees(/→ "src\/deep\/my notes.txt"/);
    expect(terminal.text()).not.toContain("out/notes");
    terminal.press("Tab", "Enter");
    await terminal.sees("A poem.");
    for (const words of ["Count syllables.", "kept words"]) expect(JSON.stringify(model.requests[0])).toContain(words);
  });

  test("joins a thread that another client runs, and keeps the approval that it leaves", async () => {
    const project = tempProject();
    const model = await scriptedModel([{ ...write, text: "From afar." }, say("Written.")]);
    const client = await connectClient(project, {
      model,
      handlers: { "session/request_permission": () => new Promise(() => {}) },
    });
    (await client.start()).prompt("Write it").catch(() => {});
    await expect.poll(() => client.permissions.length, { timeout: 30_000 }).toBe(1);
    const terminal = openTerminal(project, [], { model });
    await terminal.sees("From afar");
    await terminal.sees(ASKING);
    terminal.enter("Me too");
    await terminal.sees("steering: Me too");
    await client.leave();
    await terminal.sees(ASKING);
    terminal.enter("y");
    await terminal.sees("Written.");
    expect(project.read("a.txt")).toBe("new\n");
  });

  test("asks for an approval that an unattended run left waiting", async () => {
    const project = tempProject();
    const model = await scriptedModel([write, say("Written.")]);
    expect((await project.run(["Write it"], { model })).status).toBe(3);
    const terminal = openTerminal(project, [], { model });
    await terminal.sees(ASKING);
    terminal.enter("y");
    await terminal.sees("Written.");
    expect(project.read("a.txt")).toBe("new\n");
  });
});

describe.runIf(hasTerminal)("one task in a terminal", () => {
  test("asks approvals and questions there", async () => {
    const project = tempProject();
    const model = await scriptedModel([
      write,
      call("ask_user", { question: "Which colour?", options: ["red", "blue"] }),
      say("All done."),
    ]);
    const terminal = openTerminal(project, ["Write it"], { model });
    await terminal.sees(ASKING);
    terminal.type("not today");
    await terminal.sees(/not today[^]*That is not one of the answers/);
    expect(project.has("a.txt")).toBe(false);
    terminal.press("Enter", "y", "Enter");
    await terminal.sees("Something else");
    terminal.press("Down", "Enter");
    await terminal.exits(0);
    expect(model.lastToolResult()).toContain("blue");
    expect(terminal.text().match(/All done./g)).toHaveLength(1);
    expect(project.has("a.txt")).toBe(true);
  });

  test("spells out control characters in what it asks about, and Ctrl-C gives 130", async () => {
    const model = await scriptedModel([call("run_command", { command: "touch a \x1b]0;hidden\x07" })]);
    const terminal = openTerminal(tempProject(), ["Run it"], { model });
    await terminal.sees(ASKING);
    terminal.press("C-c");
    await terminal.exits(130);
    expect(terminal.text()).toContain("touch a \\u001b]0;hidden\\u0007");
    expect(terminal.raw()).not.toContain("\x1b]0;");
  });

  test("a command's dialogs hide a secret and show progress", async () => {
    const code = `export const activate = (context) => context.bind("commands", "ask", async ({ dialogs }) => {
      dialogs.progress("Halfway", 0.5);
      const secret = await dialogs.input("Key:", { secret: true });
      return { text: "length " + secret.length + " " + (await dialogs.confirm("Sure?")) };
    });`;
    const manifest = {
      id: "ask",
      apiVersion: 1,
      main: "index.mjs",
      contributes: { commands: [{ name: "ask", description: "Asks" }] },
    };
    const terminal = openTerminal(
      tempProject({}, { home: { "plugins/ask/plugin.yaml": manifest, "plugins/ask/index.mjs": code } }),
      ["ask"],
    );
    await terminal.sees("Key:");
    terminal.enter("hunter2");
    await terminal.sees("Sure? [y/N]");
    terminal.enter("y");
    await terminal.exits(0);
    expect(terminal.text()).toContain("length 7 true");
    expect(terminal.raw()).toContain("50% Halfway");
    expect(terminal.raw()).not.toContain("hunter");
  });
});
