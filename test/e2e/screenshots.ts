// Takes the pictures in docs/images from the packaged extension. The model is scripted; the tools really run.
import fs from "node:fs";
import { join } from "node:path";
import { call, say, together } from "../support/model-server.ts";
import { REPO } from "../support/project.ts";
import { Editor, until } from "../support/vscode.ts";

const ANSWER = `Both tests pass now. There were two faults:

1. \`discount\` returned fractions of a cent, so \`src/cart.js:14\` rounds it.
2. Free shipping was judged **before** the coupon. \`src/cart.js:24\` uses the amount due:

\`\`\`js
return due + shipping(due);
\`\`\``;

const STEPS = ["Find why the totals are off", "Round the discount, and mend shipping", "Run the tests"];
const plan = (done) =>
  call("update_plan", {
    steps: STEPS.map((text, index) => ({
      text,
      status: index < done ? "done" : index === done ? "active" : "pending",
    })),
  });

const editor = new Editor();
async function keep(name) {
  await editor.page.mouse.move(600, 700);
  await editor.screenshot(name);
  fs.mkdirSync(join(REPO, "docs/images"), { recursive: true });
  fs.copyFileSync(join(REPO, `.cache/e2e/${name}.png`), join(REPO, `docs/images/${name}.png`));
}

try {
  await editor.start({
    files,
    home: { "settings.json": { trustedCommands: ["npm test"] } },
    settings: {
      "workbench.colorTheme": "Default Dark Modern",
      "editor.minimap.enabled": false,
      "window.title": "shop",
      "git.blame.statusBarItem.enabled": false,
    },
    viewport: { width: 1500, height: 860 },
    scale: 1.5,
  });
  const { model, page } = editor;
  await editor.openFile("cart.js");
  const chat = await editor.openChat();
  await editor.setSidebarWidth(460);
  model.add(
    together(plan(0), call("search_text", { pattern: "couponFor" }), call("read_file", { path: "src/cart.js" })),
    {
      ...together(plan(1), edit("(amount * coupon.percent) / 100", "Math.round((amount * coupon.percent) / 100)")),
      text: "15% of 999 is 149.85, and nothing rounds it.",
    },
    together(edit("due + shipping(amount)", "due + shipping(due)"), plan(2)),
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
  await chat.getByRole("button", { name: "Hunks of src/cart.js" }).waitFor();
  await chat.locator(".plan summary").click();
  await chat.locator(".code-block .hljs-keyword").waitFor();
  await keep("chat");

  await editor.command("SleepyCode: Show Threads");
  model.add(call("run_command", { command: "npm test && git add -A && git push origin main" }));
  await editor.newChat();
  await editor.ask("Test the fix and publish it");
  await chat.locator(".segments").waitFor();
  await page.getByRole("treeitem", { name: /^Test the fix.*waiting/ }).waitFor();
  await keep("threads");
} finally {
  await editor.stop();
}
