import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { plugin } from "../../../support/plugins.ts";
import { needs } from "../../../support/programs.ts";
import { tempFolder, tempProject, writeFiles } from "../../../support/project.ts";
import { hasTerminal, openTerminal } from "../../../support/terminal.ts";
import { held, IDLE, openRepl, userTexts } from "./repl.ts";

const SECRET = "hunter2-correct-horse-42";
const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
  "base64",
);
const LONG_FILE = Array.from({ length: 80 }, (_, index) => `row ${index}\n`).join("");
const imageCount = ({ attachments = [] }) => attachments.filter(({ image }) => image).length;
const lastMessage = (model) => JSON.stringify(model.requests.at(-1).messages.at(-1));

describe.runIf(hasTerminal)("the REPL's keys", () => {
  test("Backspace takes one mark or letter of a syllable, and a whole emoji; a route is a message", async () => {
    const project = tempProject();
    const { terminal } = await openRepl(project);
    terminal.type("/health");
    for (const text of [" ที่", " कि", " น้ำ", " 👨‍👩‍👧", "1️⃣", "🇹🇭"]) {
      terminal.type(text);
      terminal.press("BSpace");
    }
    terminal.enter("end");
    await terminal.sees("Done.");
    expect(userTexts(project)).toEqual(["/health ที क น้ end"]);
    expect(terminal.text().match(/› \/health/g)).toHaveLength(1);
  });

  test("Shift-Tab goes through the modes, and a plan keeps the mode that the user came from", async () => {
    const project = tempProject();
    const { terminal } = await openRepl(project);
    terminal.type("Think");
    for (const status of [/approval: auto-edits/, /approval: auto ·/, /plan mode · \S*scripted · approval: ask/]) {
      terminal.press("BTab");
      await terminal.sees(status);
    }
    terminal.press("Enter");
    await terminal.sees(/Done\.[^]*plan mode .* \/help/);
    expect(project.events("run-start")).toMatchObject([{ agent: "plan", approvalMode: "ask" }]);
    terminal.press("BTab");
    await terminal.sees(/scripted · build · approval: ask/);
  });

  test("during a run, Shift-Tab tightens the mode, and passing through plan mode takes no tools away", async () => {
    const project = tempProject();
    const { step, release } = held(call("write_file", { path: "a.txt", content: "new\n" }));
    const { terminal, model } = await openRepl(project, [step], { args: ["--approval", "open"] });
    terminal.enter("Write it");
    await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBe(1);
    terminal.press("BTab", "BTab");
    await terminal.sees("approval: ask");
    release();
    await terminal.sees("[y] yes");
    terminal.enter("y");
    await terminal.sees("Done.");
    expect(project.has("a.txt")).toBe(true);
  });

  test("plan mode that is chosen during a run applies to a queued message, in the mode that the user came from", async () => {
    const project = tempProject();
    const { step, release } = held(say("First."));
    const { terminal, model } = await openRepl(project, [step, say("Second.")]);
    terminal.enter("Begin");
    await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBe(1);
    terminal.type("later");
    terminal.press("Tab");
    await terminal.sees("queued: later");
    terminal.press("BTab", "BTab", "BTab");
    await terminal.sees("plan mode next");
    release();
    await terminal.sees(/Second\.[^]*\[a\] approve/);
    expect(project.events("run-start").at(-1)).toMatchObject({ agent: "plan", approvalMode: "ask" });
    terminal.enter("/plan revise");
    await terminal.sees("What should change in the plan?");
  });

  test("a message that starts with ! stays a message in the history, and one sent during a command is shown", async () => {
    const project = tempProject();
    const { terminal } = await openRepl(project, [say("One."), say("Two.")]);
    terminal.enter(" !touch made");
    await terminal.sees("One.");
    terminal.press("Up", "Enter");
    await terminal.sees("Two.");
    expect(project.events("user").map(({ text }) => text)).toEqual(["!touch made", "!touch made"]);
    expect(project.has("made")).toBe(false);
    terminal.enter("!sleep 600");
    await terminal.sees("Running your command");
    terminal.enter("later");
    await terminal.sees("queued: later");
  });

  test("!command runs at once, can be stopped, and reaches the model with the next message only", async () => {
    const project = tempProject({ "api/.env": `DB_PASSWORD=${SECRET}\n`, "b.txt": "not mentioned" });
    const { terminal, model } = await openRepl(project);
    terminal.enter("!cat api/.env; echo @b.txt; exit 3");
    await terminal.sees("Exit code 3.");
    terminal.enter("!seq 50000; printf 'frame %s\\r' 1 2 3; sleep 600");
    await terminal.sees(/^50000\nframe 3/m);
    expect(model.requests).toEqual([]);
    terminal.press("C-c");
    terminal.enter("Why?");
    await terminal.sees("Done.");
    const sent = lastMessage(model);
    expect(sent).toMatch(
      /DB_PASSWORD=\[redacted\].*Exit code 3.*left out.*50000\\nframe 3.*Stopped by the user.*Why\?/,
    );
    expect(sent).not.toMatch(new RegExp(`${SECRET}|not mentioned|frame 2`));
    expect(sent.length).toBeLessThan(20_000);
    terminal.paste(`!touch pasted\n${"line\n".repeat(12)}`);
    terminal.press("Enter");
    await terminal.sees(/Done\.[^]*Done\./);
    expect(lastMessage(model)).not.toContain("Exit code");
    expect(project.has("pasted")).toBe(false);
  });

  test("Ctrl-R finds what an earlier chat sent, except secrets, and a cancelled search leaves the draft", async () => {
    const project = tempProject({ ".env": `DB_PASSWORD=${SECRET}\n` });
    const first = (await openRepl(project)).terminal;
    for (const line of ["!echo older apple", "!echo newer apple", `!echo apple ${SECRET}`, "/exit"]) first.enter(line);
    await first.exits(0);
    const [name] = fs.readdirSync(join(project.home, "history"));
    expect(fs.readFileSync(join(project.home, "history", name), "utf8")).not.toContain(SECRET);
    const { terminal } = await openRepl(project);
    terminal.type("my draft");
    terminal.press("C-r");
    terminal.type("APPLE");
    await terminal.sees(/1 of 2[^]*newer apple/);
    terminal.press("C-c");
    await terminal.sees(/^my draft/m);
    terminal.press("C-r", "C-r", "Enter", "Enter");
    await terminal.sees(/^older apple/m);
    terminal.press("Up", "Up");
    await terminal.sees(/^my draft/m);
  });

  test("the editor gets the draft, and an approval that comes meanwhile waits for it", async () => {
    const editor = 'echo "editing $1"; read line; [ "$line" = quit ] && exit 1; printf "\\t%s\\r\\n" "$line" >> "$2"';
    const project = tempProject({ "my editor.sh": editor });
    const { step, release } = held(call("write_file", { path: "a.txt", content: "new\n" }));
    const env = { VISUAL: `sh '${project.path("my editor.sh")}' --wait`, EDITOR: "false" };
    const { terminal } = await openRepl(project, [step], { env });
    terminal.enter("Write it");
    terminal.type("draft");
    terminal.press("C-g");
    await terminal.sees("editing --wait");
    release();
    await expect.poll(() => project.events("approval-request").length, { timeout: 30_000 }).toBe(1);
    expect(terminal.text()).not.toContain("a.txt");
    terminal.enter("more");
    await terminal.sees(/\+new[^]*A question is waiting[^]*draft␉more/);
    for (const [index, keys] of [["quit", "Enter"], ["C-c"]].entries()) {
      terminal.press("C-x", "C-e");
      await expect.poll(() => terminal.text().match(/editing --wait/g).length, { timeout: 30_000 }).toBe(index + 2);
      terminal.press(...keys);
      await terminal.sees("draft␉more");
    }
    terminal.press("Enter");
    await terminal.sees("[y] yes");
    terminal.enter("y");
    await terminal.sees("Done.");
    expect(userTexts(project)).toEqual(["Write it", "draft\tmore"]);
  });

  test("a subcommand can open the editor, but not without a terminal", async () => {
    const body = `context.bind("commands", "draft", async ({ dialogs }) => ({ text: "got " + (await dialogs.edit?.("old", "a.md")) }));`;
    const home = plugin("drafts", { contributes: { commands: [{ name: "draft", description: "d" }] } }, body);
    const project = tempProject({}, { home });
    const env = { EDITOR: "printf new >>" };
    const terminal = openTerminal(project, ["draft"], { env });
    await terminal.sees("got oldnew");
    await terminal.exits(0);
    await openTerminal(project, ["draft"], { env: { EDITOR: "no-such-editor" } }).sees("could not be started");
    expect((await project.run(["draft"], { env })).stdout).toBe("got undefined\n");
  });

  test("long diffs and tool output go to the pager, and the draft stays", async () => {
    needs("less");
    const project = tempProject({}, { git: true });
    const script = [
      call("write_file", { path: "a.txt", content: LONG_FILE }),
      call("run_command", { command: "seq -f n%g 60" }),
    ];
    const { terminal } = await openRepl(project, script);
    const isPaging = /^:\s*$(?![^]*\S)/m;
    terminal.enter("Go");
    await terminal.sees("[v] view in the pager");
    terminal.enter("v");
    await terminal.sees(isPaging);
    terminal.press("q");
    await terminal.sees("Type a letter");
    terminal.enter("y");
    await terminal.sees(/\$ seq[^]*Type a letter/);
    terminal.enter("y");
    await terminal.sees(/55 earlier lines[^]*Done\.[^]*\/help/);
    terminal.type("my draft");
    terminal.press("C-o");
    await terminal.sees(/^n1\nn2$/m);
    terminal.press("q");
    await terminal.sees(/^my draft/m);
    terminal.press("C-u");
    terminal.enter("/diff");
    await terminal.sees(/\+\+\+ b\/a.txt/);
    await terminal.sees(isPaging);
    await openTerminal(project, ["diff"], { env: { PAGER: "sed s/^/paged:/" } }).sees("paged:+row 79");
    await openTerminal(project, ["diff"], { env: { PAGER: "no-such-pager" } }).sees(/\+row 79\nThe pager could not/);
  });

  test("a dropped image is attached, unless its marker is deleted", async () => {
    const folder = tempFolder();
    const name = "Screen shot 9.41\u202fAM.png";
    writeFiles(folder, { [name]: PNG, "fake.png": "text" });
    const project = tempProject({ "logo.png": PNG });
    const { terminal } = await openRepl(project);
    terminal.paste(`${join(folder, name).replaceAll(" ", "\\ ")} '${project.path("logo.png")}' `);
    terminal.enter("Compare");
    await terminal.sees("Done.");
    expect(project.events("user").map(imageCount)).toEqual([2]);
    terminal.paste(join(folder, "fake.png"));
    await terminal.sees("not a PNG");
    terminal.paste(project.path("logo.png"));
    await terminal.sees("#3]");
    terminal.press("C-u");
    terminal.enter("No picture");
    await terminal.sees(/Done\.[^]*Done\./);
    expect(project.events("user").map(imageCount)).toEqual([2, 0]);
  });

  test.runIf(process.platform === "linux")("Ctrl-V attaches the clipboard's image", async () => {
    needs("Xvfb", "xclip");
    const server = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-noreset"], {
      stdio: ["ignore", "pipe", "ignore"],
    });
    onTestFinished(() => void server.kill());
    const env = { DISPLAY: `:${String(await once(server.stdout, "data")).trim()}` };
    const copy = (type, input) =>
      execFileSync("xclip", ["-selection", "clipboard", "-t", type], {
        input,
        env: { ...process.env, ...env },
        stdio: ["pipe", "ignore", "ignore"],
      });
    const { terminal, model } = await openRepl(tempProject(), [], { env });
    copy("UTF8_STRING", "words");
    terminal.press("C-v");
    await terminal.sees("No image was found");
    copy("image/png", PNG);
    terminal.press("C-v");
    terminal.enter("What is it?");
    await terminal.sees(/\[Image #1\] What is it\?[^]*Done\./);
    expect(lastMessage(model)).toContain(`data:image/png;base64,${PNG.toString("base64")}`);
  });

  test("the start mentions the inbox, and /help lists the keys", async () => {
    const task = { cron: "0 3 * * *", prompt: "Look.", report: true };
    const project = tempProject({ ".sleepycode/tasks/look.yaml": task }, { git: true });
    await project.run(["trust", "-y"]);
    await project.run(["tasks", "run", "look"], { model: await scriptedModel() });
    const { terminal } = await openRepl(project);
    await terminal.sees("The task inbox has 1 run. To review: /tasks inbox");
    terminal.enter("/help");
    await terminal.sees(/\/threads[^]*Shift-Tab/);
  });

  test.each([[[]], [["Explain"]]])("a reply wraps at words and has coloured code (arguments: %j)", async (args) => {
    const reply = `${"wonderful ".repeat(9)}extraordinary ending\n\nSee ${"漢字".repeat(30)}\n\n\`\`\`ts\nconst a = "<b>";\n\`\`\`\n`;
    const terminal = openTerminal(tempProject(), args, {
      model: await scriptedModel([say(reply)]),
      env: { NO_COLOR: "" },
    });
    if (!args.length) {
      await terminal.sees(IDLE);
      terminal.enter("Explain");
    }
    await terminal.sees(/const a = "<b>";\n```/);
    expect(terminal.text()).toMatch(/wonderful *\nextraordinary ending\n\nSee (漢字){24}\n(漢字){6}\n/);
    await expect.poll(() => terminal.raw()).toContain("\x1b[35mconst");
  });
});
