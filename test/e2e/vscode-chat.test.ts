// The chat, its review tools and the Threads view, in the packaged extension. The tests share one window.
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { call, chunk, say, together } from "../support/model-server.ts";
import { storeThread, until, useEditor } from "../support/vscode.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const LIST = Array.from({ length: 30 }, (_, index) => `item ${index + 1}\n`).join("");
const ANSWER = `## What I found

\`snake_case_name\` and snake_case_name stay whole. See [the list](list.txt#L2).

1. First
   - nested
2. Second

| Function | Returns | Called from |
|---|---|---|
| computeInvoiceTotal | number | checkout |

\`\`\`ts
const total = computeInvoiceTotal(order); // in cents, before any discount
\`\`\`

<b id="markup">raw</b> ![chart](http://127.0.0.1:9/chart.png) [run](command:workbench.action.quit)`;

const editor = useEditor({
  files: {
    "list.txt": LIST,
    "notes.txt": "first note\nsecond note\nthird note\n",
    ".env": "TOKEN=not-for-the-model\n",
    "tsconfig.json": {},
    "src/invoice.ts": 'export function computeInvoiceTotal(): number {\n  return "free";\n}\n',
  },
  home: {
    "settings.json": { trustedCommands: ["node", "echo"], extraFreeModels: "scripted, unlisted" },
    "skills/tidy-up/SKILL.md": "---\nname: tidy-up\ndescription: Tidies code\n---\nTidy it.\n",
  },
});
const button = (name, frame = editor.chat) => frame.getByRole("button", { name, exact: typeof name === "string" });
const shown = (text, frame = editor.chat) => frame.locator(".log").getByText(text).first().waitFor();
const composer = () => editor.chat.locator("#composer");
const idle = () => button("Stop").waitFor({ state: "detached" });
const lastPrompt = () =>
  JSON.stringify(editor.model.requests.at(-1).messages.findLast(({ role }) => role === "user").content);
const threadRow = (name) => editor.row("Threads", name);
const plan = (...statuses) =>
  call("update_plan", {
    steps: ["Read the list", "Change two items", "Check the result"].map((text, index) => ({
      text,
      status: statuses[index],
    })),
  });

async function exchange(prompt, answer, ...steps) {
  editor.model.add(...steps, say(answer));
  await editor.ask(prompt);
  await shown(answer);
  await idle();
}

/** A step that the model does not answer until `release` is called with the answer. */
function held() {
  const gate = {};
  const answer = new Promise((resolve) => (gate.release = resolve));
  gate.asked = new Promise((resolve) => editor.model.add(() => (resolve(undefined), answer)));
  return gate;
}

async function mention(typed, option) {
  await composer().pressSequentially(typed);
  await editor.chat.getByRole("option", { name: option }).first().click();
}

async function threadMenu(name, item) {
  await threadRow(name).click({ button: "right" });
  await editor.page.getByRole("menuitem", { name: item }).hover();
  await editor.page.keyboard.press("Enter");
}

test("the home has starters and a small composer, and its menus work from the keyboard", async () => {
  const chat = await editor.openChat();
  await button(/^Debug/).click();
  expect(await composer().inputValue()).toContain("Find the cause");
  await composer().fill("");
  expect((await chat.locator("footer").boundingBox()).height).toBeLessThanOrEqual(120);
  await editor.screenshot("home");

  await editor.page.keyboard.type("/");
  await editor.page.keyboard.press("ArrowDown");
  expect(await composer().getAttribute("aria-activedescendant")).toBe("menu-1");
  expect(await editor.accessibilityViolations()).toEqual([]);
  await editor.page.keyboard.press("Escape");
  await chat.getByRole("listbox").waitFor({ state: "detached" });
  await composer().fill("/skill tidy");
  await chat.getByRole("option", { name: /^tidy-up/ }).waitFor();
  await editor.page.keyboard.press("Tab");
  expect(await composer().inputValue()).toBe("/skill tidy-up ");
  await composer().fill("");
  await button(/^Approvals/).click();
  await editor.pickInChat("Auto edits");
  await button("Approvals: Auto edits").waitFor();
  await button(/^Model/).click();
  await chat.getByRole("option", { name: "unlisted" }).waitFor();
  await editor.pickInChat("Reasoning effort…");
  await editor.pickInChat("high");
  await button("Model: scripted · high").waitFor();
});

test("Markdown is drawn in full, and none of it is markup", async () => {
  const { chat, model, page } = editor;
  const usage = { prompt_tokens: 2000, prompt_tokens_details: { cached_tokens: 1500 }, completion_tokens: 20 };
  model.add({ ...say(ANSWER), usage });
  await editor.ask("Explain the invoice");
  await chat.locator(".code-block .hljs-keyword").waitFor();
  await idle();
  expect(model.requests.at(-1).reasoning_effort).toBe("high");
  const reply = chat.locator(".reply");
  expect(await reply.innerText()).toMatch(/snake_case_name and snake_case_name[^]*<b id="markup">raw<\/b>/);
  expect(await reply.locator("ol > li > ul > li").innerText()).toBe("nested");
  expect(await reply.locator("#markup, img, a[href^=command]").count()).toBe(0);
  expect(await chat.getByRole("status").innerText()).toContain("Finished");
  await until("the stats", async () =>
    /^\d+%[^]*↓20[^]*75% cached · unpriced/.test(await chat.locator(".stats").innerText()),
  );
  await button("Copy").click();
  await until("the copy", async () =>
    (await page.evaluate("navigator.clipboard.readText()")).startsWith("const total"),
  );
  await composer().press("ArrowUp");
  expect(await composer().inputValue()).toBe("Explain the invoice");
  await composer().fill("");
});

test("a turn shows its plan, its calls as they really ended, and an approval with each segment", async () => {
  const { chat, model } = editor;
  const edit = (number) =>
    call("edit_file", { path: "list.txt", old_string: `item ${number}\n`, new_string: `changed ${number}\n` });
  model.add(
    together(plan("active", "pending", "pending"), call("read_file", { path: "list.txt" })),
    together(edit(2), edit(25), plan("done", "active", "pending")),
    call("run_command", { command: "echo made > made.txt; echo half way; exit 3" }),
    call("run_command", { command: "echo checking && rm -r src" }),
    say("Two items are changed."),
  );
  await editor.ask("Change two items");
  await chat.locator(".approval", { hasText: "made.txt" }).getByRole("button", { name: "Accept", exact: true }).click();
  await chat.locator(".approval", { hasText: "rm -r src" }).waitFor();
  expect(await chat.locator(".segments").innerText()).toMatch(/echo checking allowed\s+rm -r src high risk/);
  expect(await chat.locator(".approval").evaluate((card) => card.outerHTML)).not.toMatch(/\bR[0-5]\b/);
  await shown(/Exit code 3 · .* s · in the project folder/);
  expect(await chat.locator("[data-status=failed] .output").innerText()).toBe("half way");
});

test("an approval fits each width and theme with no axe violation, and is rejected with a note", async () => {
  const { chat, model, page } = editor;
  const violations = [];
  for (const [kind, width] of [
    ["high-contrast", 300],
    ["high-contrast-light", 300],
    ["light", 200],
    ["dark", 600],
  ]) {
    await editor.setTheme(kind);
    await editor.setSidebarWidth(width);
    violations.push(...(await editor.accessibilityViolations()).map((line) => `${kind}: ${line}`));
    await editor.screenshot(`working-${kind}`, ".part.auxiliarybar");
  }
  expect.soft(violations).toEqual([]);

  await chat.getByLabel("Note for the agent").fill("Leave src alone");
  await page.keyboard.press("Enter");
  await shown("Two items are changed.");
  expect(model.lastToolResult()).toContain("Leave src alone");
  expect(await chat.evaluate("document.activeElement.id")).toBe("composer");
  expect(await composer().inputValue()).toBe("");
  expect(await chat.locator(".plan summary").innerText()).toContain("Plan 1/3");
  // The steps fold when the run ends, and move when its changes are drawn.
  await chat.locator(".changes").waitFor();
  await button(/^7 steps · .* · 2 not done/).click();
  await chat.locator("[data-status=rejected]").getByText("rejected", { exact: true }).waitFor();
});

test("the finished thread fits 200 pixels, and honours reduced motion", async () => {
  const { chat, page } = editor;
  await chat.locator(".changes").waitFor();
  await editor.setSidebarWidth(200);
  expect.soft(await editor.accessibilityViolations()).toEqual([]);
  await editor.screenshot("narrow", ".part.auxiliarybar");
  const overflowing = () =>
    [...document.querySelectorAll("button")].filter((each) => each.getBoundingClientRect().right > innerWidth);
  expect(await chat.evaluate("innerWidth")).toBeLessThanOrEqual(200);
  expect(await chat.evaluate(overflowing)).toEqual([]);
  await editor.setSidebarWidth(340);

  const gate = held();
  await editor.ask("Wait");
  const animation = () => chat.locator(".shimmer").evaluate((element) => getComputedStyle(element).animationName);
  expect(await animation()).toBe("shimmer");
  await page.emulateMedia({ reducedMotion: "reduce" });
  await until("the shimmer to stop", async () => (await animation()) === "none");
  await page.emulateMedia({ reducedMotion: null });
  gate.release(say("Waited."));
  await idle();
});

test("changes are reviewed by hunk, in the chat and in the editor", async () => {
  const { chat, page } = editor;
  expect(await chat.locator(".changes").innerText()).toMatch(/2 files changed[^]*list.txt[^]*\+2\s−2[^]*made.txt/);
  await page.locator(".explorer-item[aria-label*='not yet reviewed']").first().waitFor();
  await editor.command("SleepyCode: Go to Next Change to Review");
  const lenses = page.locator(".codelens-decoration");
  await until("a lens on each hunk", async () => (await lenses.count()) === 2);
  await button("Hunks of list.txt").click();
  await editor.screenshot("review");
  await lenses.first().getByText("Keep").click();
  await until("one hunk", async () => (await chat.locator(".hunk").count()) === 1);
});

test("what is kept and what waits survive a reload; undo and restore leave the user's edits", async () => {
  const { page, project } = editor;
  await until("one lens", async () => (await page.locator(".codelens-decoration").count()) === 1);
  await editor.reload();
  const card = (await editor.openChat()).locator(".changes");
  await button("Hunks of list.txt").click();
  await until("one hunk", async () => (await editor.chat.locator(".hunk").count()) === 1);
  await page.locator(".explorer-item[aria-label*='not yet reviewed']").first().waitFor();
  await button(/^Approvals/).click();
  await editor.pickInChat("Auto edits");
  await button("Approvals: Auto edits").waitFor();

  fs.appendFileSync(project.path("list.txt"), "by hand\n");
  await button(/^Undo the change at line 2\d/).click();
  await until("the undo", () => project.read("list.txt") === `${LIST.replace("item 2\n", "changed 2\n")}by hand\n`);
  await button("Undo made.txt").click();
  await card.getByText(/Undone: .*made.txt/).waitFor();
  expect(project.has("made.txt")).toBe(false);
  await button("Redo").click();
  await until("the redo", () => project.has("made.txt"));

  await card.getByRole("button", { name: "Restore…" }).click();
  expect(await page.locator(".monaco-dialog-box").innerText()).toMatch(/list.txt\s+made.txt/);
  await editor.confirm("Yes");
  await until("the restore", () => project.read("list.txt") === `${LIST}by hand\n` && !project.has("made.txt"));
});

test("the plan can be edited, and a turn's changes committed", async () => {
  const { chat, model, project } = editor;
  model.add(call("write_file", { path: "planned.txt", content: "planned\n" }), say("Followed your plan."));
  await chat.locator(".plan summary").click();
  await button("Edit the plan").click();
  await chat.locator(".plan textarea").fill("Read the list\nWrite planned.txt");
  await button("Follow This Plan").click();
  await shown("Followed your plan.");
  expect(lastPrompt()).toContain("2. Write planned.txt");
  expect(await chat.locator(".plan summary").innerText()).toContain("Plan 1/2");
  await chat.locator(".pending-changes").getByText("Commit…").click();
  await editor.answer(/Commit message/, "Add the plan");
  await until("the commit", () =>
    /^Add the plan\s+planned.txt\s+$/.test(project.git("show", "--name-only", "--format=%s")),
  );
  await editor.command("Notifications: Clear All Notifications");
});

test("the context panel shows what is sent, and switches the editor's part off", async () => {
  const { chat, page } = editor;
  await editor.newChat();
  await editor.openFile("notes.txt");
  for (const key of ["Control+Home", "ArrowDown", "Shift+End"]) await page.keyboard.press(key);
  await button("Remove notes.txt:2").waitFor();
  await editor.ask("/context");
  await chat.locator(".context summary").getByText("notes.txt:2-2").click();
  await chat.locator(".context pre").getByText("second note").waitFor();
  expect.soft(await editor.accessibilityViolations()).toEqual([]);
  await editor.screenshot("context", ".part.auxiliarybar");
  await exchange("About this", "Seen the selection.");
  expect(lastPrompt()).toMatch(/has this file open[^]*second note/);
  expect(lastPrompt()).not.toContain("third note");

  await button("Context").click();
  for (const name of [/Active file/, /Selection/]) await chat.getByRole("checkbox", { name }).uncheck();
  await exchange("And now", "Seen nothing.");
  expect(lastPrompt()).not.toContain("notes.txt");
  await exchange("And again", "Still nothing.");
  expect(lastPrompt()).not.toContain("notes.txt");
});

test("a selection that was added keeps its text, and one that was switched off stays off, when the file changes", async () => {
  const { chat, page, project } = editor;
  const before = project.read("notes.txt");
  const rewrite = async (text) => {
    project.write({ "notes.txt": text });
    await page.locator(".view-line").getByText(text.split("\n")[1].split(" ")[0]).waitFor();
  };
  await editor.newChat();
  await editor.openFile("notes.txt");
  for (const key of ["Control+Home", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+End"]) await page.keyboard.press(key);
  await button("Remove notes.txt:1-3").click();
  await rewrite(before.replace("second", "middle"));
  await exchange("Without it", "Seen without.");
  expect(lastPrompt()).not.toContain("middle note");

  await editor.openFile("notes.txt");
  for (const key of ["Control+Home", "ArrowDown", "Shift+End"]) await page.keyboard.press(key);
  await editor.command("SleepyCode: Add Selection or File to Chat");
  await chat.locator("#composer:focus").waitFor();
  await rewrite(`new top\nother line\n${project.read("notes.txt")}`);
  await exchange("Delete this", "Seen the added one.");
  expect(lastPrompt()).toContain("middle note");
  expect(lastPrompt()).not.toContain("other line");
  await rewrite(before);
  await editor.openFile("notes.txt");
  for (const key of ["Control+Home", "ArrowDown", "Shift+End"]) await page.keyboard.press(key);
});

test("a message keeps what it had through the queue, a stop, an edit and a fork", async () => {
  const { chat, model, page, project } = editor;
  const original = project.read("notes.txt");
  const picture = `${project.userFolder}/outside.png`;
  fs.writeFileSync(picture, PIXEL, "base64");
  await editor.newChat();
  await button("Remove notes.txt:2").waitFor();
  await button("Attach files").click();
  await page.locator(".quick-input-list").getByText("list.txt").waitFor();
  await page.locator(".quick-input-box input").fill(picture);
  await page.locator(".quick-input-list").getByText("outside.png").waitFor();
  await page.keyboard.press("Enter");
  await button("Remove outside.png").waitFor();
  await composer().fill("Keep @list.txt:1 and @problems in mind");
  await button("Context").click();
  for (const label of ["list.txt:1-1", "problems", "outside.png"])
    await chat.locator(".context summary").getByText(label).waitFor();
  await editor.screenshot("message-preview", ".part.auxiliarybar");
  const work = held();
  await button("Send (Enter)").dblclick();
  await work.asked;
  await editor.ask("Delete this line");
  await chat.locator(".queue").getByText("Queued").waitFor();
  project.write({ "notes.txt": `a new note\n${original}` });
  await page.locator(".editor-instance").getByText("a new note").waitFor();
  await button("Stop").click();
  await chat.locator(".queue").getByText("Not sent").waitFor();
  await editor.screenshot("message-not-sent", ".part.auxiliarybar");
  await exchange("Something else", "Did something else.");
  expect(lastPrompt()).toContain("Something else");
  await composer().fill("half typed");
  await button("Edit and resend").first().click();
  expect.soft(await editor.accessibilityViolations()).toEqual([]);
  await editor.screenshot("message-edit", ".part.auxiliarybar");
  await exchange("Bear @list.txt:1 and @problems in mind", "Borne in mind.");
  const parts = /item 1|second note|first note|has this file open|iVBOR/g;
  const first = ["has this file open", "second note", "item 1", "iVBOR"];
  expect(lastPrompt().match(parts)).toEqual(first);
  expect(await composer().inputValue()).toBe("half typed");
  await composer().fill("");
  model.add(say("Deleted it."));
  await button("Send this message").click();
  await shown("Deleted it.");
  expect(lastPrompt()).toMatch(/notes.txt:2-2[^]*second note[^]*Delete this line/);
  await idle();

  await chat.getByRole("article", { name: "You" }).first().getByLabel("Fork from here").click();
  await button("Remove outside.png").waitFor();
  await exchange(await composer().inputValue(), "Forked with it all.");
  expect(lastPrompt().match(parts)).toEqual(first);
  project.write({ "notes.txt": original });
  await page.locator(".editor-instance").getByText("a new note").waitFor({ state: "detached" });
  await editor.newChat();
});

test("the home shows the index, whose paths go with each message that does not switch them off", async () => {
  const { chat } = editor;
  await editor.newChat();
  await chat
    .locator(".index-state")
    .getByText(/\d+ files/)
    .waitFor();
  await editor.screenshot("index", ".part.auxiliarybar");
  await exchange("Where is computeInvoiceTotal?", "In the invoice.");
  expect(lastPrompt()).toContain("src/invoice.ts");
  await editor.newChat();
  await button("Context").click();
  await chat.getByRole("checkbox", { name: /Index/ }).uncheck();
  await exchange("Where is computeInvoiceTotal?", "No idea.");
  expect(lastPrompt()).not.toContain("src/invoice.ts");
  await exchange("And computeInvoiceTotal now?", "Told again.");
  expect(lastPrompt()).toContain("src/invoice.ts (computeInvoiceTotal:1)");
});

test("files, symbols, problems, terminal output and pasted images are attached, and credentials are not", async () => {
  const { chat, page } = editor;
  await editor.openFile(".env");
  await editor.command("SleepyCode: Add Selection or File to Chat");
  await page
    .locator(".notifications-toasts")
    .getByText(/may contain credentials/)
    .waitFor();
  await editor.command("Notifications: Clear All Notifications");
  await editor.openFile("invoice.ts");
  await editor.command("SleepyCode: Add Selection or File to Chat");
  await button("Remove src/invoice.ts").click();

  await editor.command("Terminal: Create New Terminal");
  await page.locator(".terminal-command-decoration").first().waitFor();
  await page.keyboard.type("sleep 1; echo $((6 * 7))x\n");
  await page.locator(".terminal-command-decoration.codicon-terminal-decoration-success").waitFor();
  await page.locator(".squiggly-error").waitFor();

  await mention("#list", /list.txt/);
  await mention("@symbol:computeInv", /computeInvoiceTotal/);
  await composer().evaluate((field, pixel) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(
      new File([Uint8Array.from(atob(pixel), (byte) => byte.charCodeAt(0))], "dot.png", { type: "image/png" }),
    );
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["a dropped line"], "dropped.log"));
    field.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, PIXEL);
  for (const name of ["dot.png", "dropped.log"]) await button(`Remove ${name}`).waitFor();
  await exchange("See @problems @terminal @editors please", "Seen it all.");
  for (const part of [
    "item 30",
    "src/invoice.ts:1-3",
    "src/invoice.ts:2: Error",
    "42x\\n[exit code 0]",
    "third note",
    "a dropped line",
    PIXEL,
  ])
    expect.soft(lastPrompt()).toContain(part);
  expect(lastPrompt()).not.toContain("not-for-the-model");
  await chat.locator(".user .chips").getByText("problems").waitFor();
  await chat.locator(".user .thumbnail img[src^='data:image/png;base64,iVBOR']").waitFor();
  await editor.command("Terminal: Kill All Terminals");
  await editor.command("View: Close All Editors");
});

test("a running turn is steered and queued behind, and shows live output, subagents and speed", async () => {
  const { chat, model, project } = editor;
  await editor.newChat();
  const waits =
    'node -e "console.log(6 * 7); setInterval(() => fs.existsSync(process.env.HOME + `/go`) && process.exit(), 50)"'.replaceAll(
      "`",
      "'",
    );
  let stream;
  model.add(
    call("run_command", { command: waits }),
    call("spawn_subagents", { tasks: [{ agent: "explorer", prompt: "Look" }] }),
    say("The explorer's report"),
    ({ res }) => void (stream = res.writeHead(200, { "content-type": "text/event-stream" })),
    say("Followed up."),
  );
  await editor.ask("Long work");
  await until("live output", async () => {
    if (await button("Accept").count()) await button("Accept").click({ timeout: 2000 });
    return chat.locator("[data-status=running] .output").getByText("42").count();
  });
  await editor.ask("Later, this");
  await composer().fill("Now, this");
  await composer().press("Control+Enter");
  await until("both to wait", async () => (await chat.locator(".queue li").count()) === 2);
  fs.writeFileSync(`${project.userFolder}/go`, "");
  await chat.locator(".subagent .status.done").waitFor();
  await until("the stream", () => stream);
  expect(lastPrompt()).toContain("Now, this");
  stream.write(chunk({ reasoning_content: "Let me think." }));
  await until("a speed", () => (stream.write(chunk({ content: "word " })), chat.getByText(/tok\/s/).count()));
  await chat.getByText("Reasoning", { exact: true }).click();
  await shown("Let me think.");
  await editor.screenshot("streaming", ".part.auxiliarybar");
  stream.end(`${chunk({}, "stop")}data: [DONE]\n\n`);
  await shown("Followed up.");
  expect(lastPrompt()).toContain("Later, this");
  await idle();
});

test("a button moves a running command to the background, and another stops it", async () => {
  const { model } = editor;
  const chat = await editor.openChat();
  await editor.newChat();
  model.add(
    call("run_command", { command: 'node -e "console.log(6 * 7); setInterval(() => {}, 50)"' }),
    say("Moved on."),
  );
  await editor.ask("Serve");
  await until("live output", async () => {
    if (await button("Accept").count()) await button("Accept").click({ timeout: 2000 });
    return chat.locator("[data-status=running] .output").getByText("42").count();
  });
  await button("Move to the background").click();
  await shown("Moved on.");
  await idle();
  expect(model.lastToolResult()).toContain("The user moved this command");
  await editor.ask("/jobs list");
  await button("Stop job 1").click();
  await shown("Stopped job 1.");
});

test("an error offers its fix, and an earlier message is edited or forked from", async () => {
  const { chat, model, project } = editor;
  await editor.newChat();
  await exchange("Alpha topic", "Alpha answer.");
  model.add(({ json }) => json(401, { error: { message: "Bad key" } }));
  await editor.ask("Beta topic");
  await chat.locator(".error").getByRole("button", { name: "Sign in" }).waitFor();
  model.add(call("write_file", { path: "beta.txt", content: "beta\n" }), say("Beta answer."));
  await button("Try Again").click();
  await chat.locator(".changes").waitFor();

  await button("Edit and resend").last().click();
  model.add(say("Gamma answer."));
  await editor.ask("Gamma topic");
  await editor.confirm("Undo Their Changes");
  await shown("Gamma answer.");
  expect(JSON.stringify(model.requests.at(-1).messages)).not.toContain("Beta");
  expect([await chat.locator(".log").getByText("Beta topic").count(), project.has("beta.txt")]).toEqual([0, false]);

  await chat.getByRole("article", { name: "You" }).last().getByLabel("Fork from here").click();
  await until("the fork", async () => (await composer().inputValue()) === "Gamma topic");
  await shown("Alpha answer.");
  expect(await chat.getByText("Gamma answer.").count()).toBe(0);
});

test("the keyboard alone focuses the chat, answers a question, rejects, stops and starts a thread", async () => {
  const { chat, model, page, project } = editor;
  await editor.newChat();
  await editor.openFile("notes.txt");
  await page.keyboard.press("Control+Shift+'");
  await until("the focus", () => chat.evaluate("document.hasFocus() && document.activeElement.id === 'composer'"));
  model.add(
    call("ask_user", { question: "Which file?", options: ["notes.txt"] }),
    call("run_command", { command: "rm list.txt" }),
  );
  const gate = held();
  await page.keyboard.type("Keys only\n");
  await chat.locator(".question").waitFor();
  expect.soft(await editor.accessibilityViolations()).toEqual([]);
  await page.keyboard.type("The list\n");
  await chat.locator(".approval").waitFor();
  expect(await chat.getByRole("status").innerText()).toContain("rm list.txt");
  await page.keyboard.press("Control+Alt+n");
  await gate.asked;
  expect(model.toolResults()).toEqual([expect.stringContaining("The list"), expect.stringContaining("rejected")]);
  expect(project.has("list.txt")).toBe(true);
  await page.keyboard.press("Shift+Escape");
  await shown("Stopped.");
  await page.keyboard.press("Control+n");
  await chat.locator(".home").waitFor();
  await editor.command("View: Close All Editors");
});

test("the Threads view pins, renames, archives, restores, searches and deletes, and drafts stay with their threads", async () => {
  const { page, project } = editor;
  await editor.command("SleepyCode: Show Threads");
  // VS Code draws only the rows that fit.
  for (const view of ["Inbox", "Runs", "Manage"]) await page.getByRole("button", { name: `${view} Section` }).click();
  await threadRow(/^Long work/).click();
  await shown("Followed up.");
  expect(await composer().inputValue()).toBe("");
  await threadRow(/\(fork\)/).click();
  await until("the draft", async () => (await composer().inputValue()) === "Gamma topic");

  await threadMenu(/^Explain the invoice/, "Pin");
  await until("the pin", async () =>
    (await page.getByRole("tree", { name: "Threads" }).getByRole("treeitem").first().innerText()).includes("Explain"),
  );
  await threadMenu(/^Long work/, "Rename…");
  await editor.answer(/thread's name/, "Marathon");
  await threadMenu(/^Marathon/, "Archive");
  await threadRow(/^Marathon/).waitFor({ state: "detached" });
  await editor.command("SleepyCode: Search Threads…");
  await editor.answer(/Words in/, "followed later");
  await page.getByText('1 found for "followed later"').waitFor();
  await threadMenu(/^Marathon/, "Restore");
  await editor.command("SleepyCode: Clear Thread Search");
  const logs = project.logs().length;
  await threadMenu(/\(fork\)/, "Delete…");
  await editor.confirm("Yes");
  await editor.chat.locator(".home").waitFor();
  await threadRow(/^Marathon/).waitFor();
  expect(project.logs()).toHaveLength(logs - 1);
});

test("a thread that a terminal runs is watched, and the approval that it pauses for is answered here", async () => {
  const { chat, model, project } = editor;
  model.add({ ...call("read_file", { path: "notes.txt" }), text: "Reading in the terminal." });
  const gate = held();
  const run = project.start(["Terminal task"], { model });
  await threadRow(/^Terminal task, running/).click();
  await shown("Running in a terminal");
  await shown("Reading in the terminal.");
  gate.release(call("edit_file", { path: "notes.txt", old_string: "first", new_string: "parked" }));
  expect((await run.done).status).toBe(3);
  await threadRow(/^Terminal task, waiting/).waitFor();
  await editor.page.locator(".monaco-diff-editor .line-insert").first().waitFor({ state: "attached" });
  await editor.screenshot("threads");
  model.add(say("Finished in the editor."));
  await chat.locator(".approval").waitFor();
  await composer().press("Control+Alt+y");
  await shown("Finished in the editor.");
  expect(project.read("notes.txt")).toContain("parked note");
});

test("threads run side by side in the sidebar and a tab, and a reload in mid-run leaves the partial turn to resume", async () => {
  const { model, project } = editor;
  await editor.newChat();
  model.add(call("write_file", { path: "partial.txt", content: "partial\n" }));
  const first = held();
  await editor.ask("First of two");
  await first.asked;
  await editor.command("SleepyCode: Open Chat in Editor");
  await editor.chat.locator(".home").waitFor();
  // The tab takes the focus as it loads.
  await editor.webview(".user:has-text('First of two')");
  await exchange("Second of two", "The second is done.");
  await threadRow(/^First of two, running/).waitFor();

  await editor.reload();
  const tab = await editor.webview(".user:has-text('First of two')");
  editor.chat = await editor.webview(".user:has-text('Second of two')");
  await tab.locator(".changes").getByText("partial.txt").waitFor();
  model.add(say("Resumed in the tab."));
  await button("Resume", tab).click();
  await shown("Resumed in the tab.", tab);
  expect(project.read("partial.txt")).toBe("partial\n");
});

test("each new chat has its own draft across a reload, and a fork in the Threads view leaves a tab alone", async () => {
  const { project } = editor;
  const typeIn = async (chat, text) => {
    await chat.locator("#composer").fill(text);
    const saved = () =>
      fs
        .readdirSync(project.userFolder, { recursive: true, encoding: "utf8" })
        .filter((path) => /drafts.*json$/.test(path));
    await until("the saved draft", () =>
      saved().some((path) => fs.readFileSync(`${project.userFolder}/${path}`, "utf8").includes(text)),
    );
  };
  const withDraft = (text) =>
    until(`the draft "${text}"`, async () => {
      for (const frame of editor.page.frames())
        if ((await frame.locator("#composer").count()) && (await frame.locator("#composer").inputValue()) === text)
          return frame;
    });
  await editor.command("View: Close All Editors");
  await editor.newChat();
  await typeIn(editor.chat, "For the sidebar");
  await editor.newChat();
  expect(await composer().inputValue()).toBe("");
  await button("Restore").click();
  await editor.command("SleepyCode: Open Chat in Editor");
  await typeIn(await withDraft(""), "For the tab");
  await editor.reload();
  const tab = await withDraft("For the tab");
  editor.chat = await withDraft("For the sidebar");
  await composer().fill("");

  await editor.command("SleepyCode: Show Threads");
  await tab.locator("#composer").click();
  await threadMenu(/^Second of two/, "Fork");
  await shown("The second is done.");
  // The palette acts on the chat that it was opened from, although the tab gets the focus when it closes.
  await composer().click();
  await editor.newChat();
  expect(await tab.locator("#composer").inputValue()).toBe("For the tab");
  await editor.command("View: Close All Editors");
});

test("a long thread is whole but drawn only near the view, and keeps its reader's place", async () => {
  const { chat, page, project } = editor;
  const compaction = {
    type: "compaction",
    cause: "user",
    prunedThrough: 0,
    summarisedThrough: 2,
    requestChars: 100,
    summary: "It was counted.",
  };
  await storeThread(project, 600, [compaction]);
  await threadRow(/^Question 1,/).click();
  await shown("Answer 300");
  await chat.locator(".compaction summary").click();
  await shown("It was counted.");
  expect(await chat.locator(".message").count()).toBeLessThan(40);
  await chat.locator(".log").hover();
  await until("the first message", async () => {
    await page.mouse.wheel(0, -20_000);
    return chat.locator(".log").getByText("Question 1", { exact: true }).count();
  });
  await until("the place to be saved", () =>
    fs
      .readdirSync(project.userFolder, { recursive: true, encoding: "utf8" })
      .some(
        (path) =>
          /drafts.*json$/.test(path) && /"anchor":\d\b/.test(fs.readFileSync(`${project.userFolder}/${path}`, "utf8")),
      ),
  );
  await threadRow(/^Marathon/).click();
  await shown("Followed up.");
  await threadRow(/^Question 1,/).click();
  await shown("Answer 2");
  await button("Go to the end").click();
  await shown("Answer 300");
});

test("a thread keeps its picks while another is shown, and a stricter mode applies to the running turn", async () => {
  const { project, model } = editor;
  const write = (path) => call("write_file", { path, content: "new\n" });
  const pick = async (what, label) => {
    await button(new RegExp(`^${what}`)).click();
    await editor.pickInChat(label);
    await button(`${what}: ${label}`).waitFor();
  };
  const leaveAndReturn = async () => {
    await threadRow(/^Marathon/).click();
    await shown("Followed up.");
    await threadRow(/^Picky/).click();
    await shown("Picky");
  };
  await editor.newChat();
  await pick("Approvals", "Open access");
  await exchange("Picky", "Go on.");
  await pick("Agent", "plan");
  await leaveAndReturn();
  await Promise.all([button("Agent: plan").waitFor(), button("Approvals: Open access").waitFor()]);
  await exchange("Write it", "I may not.", write("unplanned.txt"));

  await pick("Agent", "build");
  const gate = held();
  await editor.ask("Write it now");
  await gate.asked;
  await pick("Approvals", "Ask first");
  gate.release(write("unasked.txt"));
  model.add(say("Left it."));
  await button("Reject").click();
  await shown("Left it.");
  await idle();
  await leaveAndReturn();
  await button("Approvals: Ask first").waitFor();
  expect([project.has("unplanned.txt"), project.has("unasked.txt")]).toEqual([false, false]);
});

test("only the plan that waits has buttons, approving it ends plan mode, and a new chat is not in it", async () => {
  await editor.newChat();
  await button(/^Agent/).click();
  await editor.pickInChat("plan");
  await button("Agent: plan").waitFor();
  await exchange("Add paging", "Plan one.");
  await exchange("Use a cursor", "Plan two.");
  await expect.poll(() => button("Approve the plan").count(), { timeout: 30_000 }).toBe(1);
  editor.model.add(say("Carried out."));
  await button("Approve the plan").click();
  await Promise.all([shown("Carried out."), button("Agent: build").waitFor()]);
  await idle();
  await expect.poll(() => button("Approve the plan").count(), { timeout: 30_000 }).toBe(0);
  await editor.newChat();
  await button("Agent: build").waitFor();
});

test("a mention typed inside Japanese text is sent and attached", async () => {
  editor.model.add(say("Explained."));
  await composer().pressSequentially("これを見て@src/invoice.tsを説明して", { delay: 80 });
  await editor.chat.getByRole("listbox").waitFor({ state: "detached" });
  await composer().press("Enter");
  await shown("Explained.");
  expect(lastPrompt()).toMatch(/computeInvoiceTotal.*これを見て@src\/invoice\.tsを説明して/);
});

test("the header names the thread and follows a rename, and a command's result stays with its thread", async () => {
  const { chat, page, project } = editor;
  const name = (text) => chat.getByRole("heading", { level: 1, name: text }).waitFor();
  await editor.newChat();
  await editor.setSidebarWidth(300);
  await exchange("Name this one", "Named.");
  await name("Name this one");
  await page.locator(".part.auxiliarybar").getByRole("tab", { name: "SleepyCode" }).waitFor();
  await editor.ask("/threads rename From the chat");
  await name("From the chat");
  await project.run(["threads", "rename", await composer().getAttribute("data-thread"), "From a terminal"]);
  await name("From a terminal");

  await editor.newChat();
  await name("SleepyCode chat");
  expect(await chat.locator(".command-result").count()).toBe(0);
  await editor.command("SleepyCode: Open Thread…");
  await editor.pick("From a terminal");
  await shown('Renamed the thread to "From the chat".');
});

test("a slash lists the dozen common commands, and no picker offers an agent that is only a subagent", async () => {
  const { chat, page } = editor;
  await editor.newChat();
  await composer().fill("/");
  await chat.getByRole("group", { name: "Skills" }).getByText("/skill tidy-up").waitFor();
  const common = chat.getByRole("group", { name: /^Common commands/ }).locator(".label");
  expect((await common.allInnerTexts()).join(" ")).toBe(
    "/new /model /agent /plan /review /diff /undo /commit /compact /context /permissions /help",
  );
  const agents = ["build", "debug", "plan", "research", "review"];
  await editor.ask("/agent");
  await expect.poll(() => chat.locator("#picker .label").allInnerTexts(), { timeout: 60_000 }).toEqual(agents);
  expect(await editor.accessibilityViolations()).toEqual([]);
  await page.keyboard.press("Escape");

  await editor.command("SleepyCode: Choose Agent…");
  const inPalette = async () =>
    (await page.locator(".quick-input-list .label-name").allInnerTexts()).map((text) => text.trim());
  await expect.poll(inPalette, { timeout: 60_000 }).toEqual(agents);
  await editor.pick("debug");
  await button("Agent: debug").waitFor();
});

test("the model picker does not wait for a slow provider, and says why another has no models", async () => {
  const { chat, page, project } = editor;
  let isUp = false;
  const server = createServer(({ url }, response) => {
    if (url.startsWith("/slow")) return;
    response.writeHead(isUp ? 200 : 503, { "content-type": "application/json" });
    response.end(JSON.stringify(isUp ? { data: [{ id: "is-back" }] } : { error: { message: "Down for repairs" } }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const at = (path) => ({ baseUrl: `http://127.0.0.1:${server.address().port}/${path}` });
  const settings = JSON.parse(fs.readFileSync(`${project.home}/settings.json`, "utf8"));
  project.writeHome({ "settings.json": { ...settings, endpoints: { slow: at("slow"), down: at("down") } } });
  onTestFinished(() => {
    project.writeHome({ "settings.json": settings });
    server.close().closeAllConnections();
  });
  await until("the new providers, and the models of the quick one", async () => {
    await composer().focus();
    await chat.locator(".picker-list").waitFor({ state: "detached" });
    await button(/^Model/).click();
    await chat.getByRole("option", { name: /^scripted 128,000/ }).waitFor();
    await chat.getByText("Waiting for slow…").waitFor({ timeout: 3000 });
    return true;
  });
  await chat.locator(".picker-list").getByText("Down for repairs").waitFor();
  expect(await editor.accessibilityViolations()).toEqual([]);
  isUp = true;
  await editor.pickInChat("Try again");
  await chat.getByRole("option", { name: /^is-back/ }).waitFor();
  await page.keyboard.press("Escape");

  isUp = false;
  await editor.command("SleepyCode: Choose Model…");
  await page.locator(".quick-input-list").getByText("Down for repairs").waitFor();
  isUp = true;
  await editor.pick("Try again");
  await editor.pick("is-back");
  await button(/^Model: is-back/).waitFor();
});
