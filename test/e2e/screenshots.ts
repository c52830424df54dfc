// Takes the pictures in docs/images from the packaged extension. The model is scripted; the tools really run.
import fs from "node:fs";
import { join } from "node:path";
import { atExit } from "../bench/support.ts";
import { call, say, together } from "../support/model-server.ts";
import { REPO } from "../support/project.ts";
import { filesOf, FIX_SHIPPING, ROUND_DISCOUNT, SHOP, skillHub } from "../support/shop.ts";
import { Editor, until } from "../support/vscode.ts";

const ANSWER = `Both tests pass now. There were two bugs:

1. \`discount\` returned fractions of a cent, so \`src/cart.js:14\` now rounds it.
2. Free shipping was decided **before** the coupon. \`src/cart.js:24\` now uses the amount due:

\`\`\`js
return due + shipping(due);
\`\`\``;

const STEPS = ["Find out why the totals are wrong", "Round the discount, and fix shipping", "Run the tests"];
const plan = (done) =>
  call("update_plan", {
    steps: STEPS.map((text, index) => ({
      text,
      status: index < done ? "done" : index === done ? "active" : "pending",
    })),
  });
const readCart = call("read_file", { path: "src/cart.js" });

const editor = new Editor();
const row = (name) => editor.page.locator(".part.sidebar").getByRole("treeitem", { name }).first();
const inEditor = (text) => editor.page.locator(".editor-instance .view-lines").getByText(text).first().waitFor();

async function keep(name) {
  await editor.command("Notifications: Clear All Notifications");
  await editor.page.mouse.move(600, 700);
  await editor.screenshot(name);
  fs.copyFileSync(join(REPO, `.cache/e2e/${name}.png`), join(REPO, `docs/images/${name}.png`));
}

/** Opens one view, with the other views collapsed and the editors closed. */
async function show(command, title = command) {
  await editor.command("View: Close All Editors");
  await editor.command(`SleepyCode: ${command}`);
  const open = '.part.sidebar .pane-header[aria-expanded="true"]';
  await editor.page.locator(`${open}:has(h3:text-is("${title}"))`).waitFor();
  const others = editor.page.locator(`${open}:not(:has(h3:text-is("${title}")))`);
  while (await others.count()) await others.first().locator("h3").click();
}

async function fixBug({ model, page, chat }) {
  model.add(
    together(plan(0), call("search_text", { pattern: "couponFor" }), readCart),
    { ...together(plan(1), ROUND_DISCOUNT), text: "15% of 999 is 149.85, and nothing rounds it." },
    together(FIX_SHIPPING, plan(2)),
    call("run_command", { command: "npm test" }),
    plan(3),
    say(ANSWER),
  );
  await editor.ask("Totals are wrong when a coupon is used. Fix it and make the tests pass.");
  await page.locator(".monaco-diff-editor .char-insert").first().waitFor({ state: "attached" });
  await keep("approval");

  await chat.getByRole("button", { name: /^Accept, and allow/ }).click();
  await chat.locator(".changes").waitFor();
  if (!model.toolResults().some((result) => /pass 2/.test(result))) throw new Error("The shop's tests did not pass.");
  await until("a lens on each hunk", async () => (await page.locator(".codelens-decoration").count()) === 2);
  await chat.locator(".plan summary").click();
  await chat.locator(".code-block .hljs-keyword").waitFor();
  await keep("chat");
}

async function waitingThread({ model, chat }) {
  await editor.command("SleepyCode: Show Threads");
  model.add(call("run_command", { command: "npm test && git add -A && git push origin main" }));
  await editor.newChat();
  await editor.ask("Test the fix and publish it");
  await chat.locator(".segments").waitFor();
  await row(/^Test the fix.*waiting/).waitFor();
  await keep("threads");
  await editor.newChat();
}

async function findSkill() {
  await show("Skill Marketplace");
  await editor.command("SleepyCode: Search the Skill Marketplace…");
  await editor.answer(/should the skill do/, "release notes");
  await row(/^release-notes/).click();
  await inEditor("Fixed.");
  await keep("skill");
}

async function runTask({ model, project }) {
  project.write({ "src/cart.js": SHOP["src/cart.js"], ...filesOf("schedule-a-task") });
  model.add(readCart, ROUND_DISCOUNT, FIX_SHIPPING, say("The discount is now rounded, and shipping follows it."));
  await project.run(["trust"], { onEnd: atExit });
  await project.run(["tasks", "run", "fix-tests"], { model, onEnd: atExit });
  await show("Scheduled Tasks & Hooks");
  await row(/^fix-tests, done/).click();
  await inEditor("Math.round");
  await keep("task");
}

async function useAgent({ model, project, chat }) {
  project.write(filesOf("write-an-agent"));
  await show("Custom Agents", "Agents");
  await row(/^tester/).click();
  await inEditor("editPaths");
  await editor.ask("/agent tester");
  await chat
    .getByRole("button", { name: /tester/i })
    .first()
    .waitFor();
  model.add(readCart, FIX_SHIPPING, say("I found a bug in `total()`, but I may not edit `src/cart.js`."));
  await editor.ask("Add tests for shipping");
  await chat.getByText("I found a bug").first().waitFor();
  await keep("agent");
}

try {
  await editor.start({
    files: SHOP,
    home: { "settings.json": { trustedCommands: ["npm test"], ...(await skillHub(atExit)).settings } },
    settings: {
      "workbench.colorTheme": "Default Dark Modern",
      "editor.minimap.enabled": false,
      "editor.wordWrap": "on",
      "window.title": "shop",
      "git.blame.statusBarItem.enabled": false,
    },
    viewport: { width: 1500, height: 860 },
    scale: 1.5,
  });
  await editor.openFile("cart.js");
  await editor.openChat();
  await editor.setSidebarWidth(460);
  for (const scene of [fixBug, waitingThread, findSkill, runTask, useAgent]) await scene(editor);
} catch (error) {
  await editor.screenshot("failed-screenshots");
  throw error;
} finally {
  await editor.stop();
}
// The stand-ins' server would keep the process alive.
process.exit();
