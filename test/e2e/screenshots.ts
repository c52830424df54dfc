// Takes the pictures in docs/images from the packaged extension. The model is scripted; the tools really run.
import fs from "node:fs";
import { join } from "node:path";
import { atExit } from "../bench/support.ts";
import { call, say, together } from "../support/model-server.ts";
import { REPO } from "../support/project.ts";
import { FIX_SHIPPING, ROUND_DISCOUNT, SHOP, skillHub } from "../support/shop.ts";
import { Editor, until } from "../support/vscode.ts";
import { installSkill, makeReadOnlyAgent, scheduleAndMerge, sidebarRow } from "./newcomer.ts";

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

/** More samples for the Marketplace's first screen. */
const OTHER_SKILLS = {
  "code-review": "Reviews a change for bugs and missing tests, one finding at a time.",
  "sql-migrations": "Writes database migrations that can be rolled back.",
  "api-docs": "Keeps the OpenAPI description in line with the routes.",
  "flaky-tests": "Finds out why a test fails only sometimes.",
  accessibility: "Checks a page for keyboard use, labels and contrast.",
  "commit-messages": "Writes commit messages in the style of the repository.",
  dockerfiles: "Writes small images that build quickly.",
  translations: "Finds text that is not translated, and adds its keys.",
};
const hub = await skillHub(atExit, OTHER_SKILLS);
const editor = new Editor();

async function keep(name) {
  await editor.command("Notifications: Clear All Notifications");
  await editor.page.mouse.move(600, 700);
  await editor.screenshot(name);
  fs.copyFileSync(join(REPO, `.cache/e2e/${name}.png`), join(REPO, `docs/images/${name}.png`));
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
  await sidebarRow(editor, /^Test the fix.*waiting/).waitFor();
  await keep("threads");
  await editor.newChat();
}

async function usePages({ project }) {
  project.write({ "src/cart.js": SHOP["src/cart.js"] });
  await editor.command("View: Close All Editors");
  await editor.command("View: Toggle Secondary Side Bar Visibility");
  await editor.page.setViewportSize({ width: 1400, height: 860 });
  const look = (name) => (name.includes("-") ? undefined : keep(name));
  for (const journey of [installSkill, makeReadOnlyAgent, scheduleAndMerge]) await journey(editor, look);
}

try {
  await editor.start({
    files: SHOP,
    home: { "settings.json": { trustedCommands: ["npm test"], keepRunsOnClose: false, ...hub.settings } },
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
  for (const scene of [fixBug, waitingThread, usePages]) await scene(editor);
} catch (error) {
  await editor.screenshot("failed-screenshots");
  throw error;
} finally {
  await editor.stop();
}
// The stand-ins' server would keep the process alive.
process.exit();
