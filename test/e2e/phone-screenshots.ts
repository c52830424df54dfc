// Takes the pictures of the web client in docs/images. The model is scripted; the tools really run.
import { join } from "node:path";
import { chromium } from "playwright-core";
import { atExit as onEnd } from "../bench/support.ts";
import { call, say, startModelServer } from "../support/model-server.ts";
import { PHONE, startWeb } from "../support/phone.ts";
import { pathOf } from "../support/program-paths.ts";
import { REPO, tempProject } from "../support/project.ts";
import { ROUND_DISCOUNT, SHOP } from "../support/shop.ts";

const task = { prompt: "Update the README.", cron: "0 3 * * *", approval: "auto-edits" };
const home = { "settings.json": { systemNotifications: false, assistantName: "SleepyCode" } };
const project = tempProject({ ...SHOP, ".sleepycode/tasks/readme.yaml": task }, { git: true, home, onEnd });
const model = await startModelServer([
  call("write_file", { path: "README.md", content: "# Shop\n\nRun the tests with `npm test`.\n" }),
  say("The README now says how to run the tests."),
  call("read_file", { path: "src/cart.js" }),
  { ...ROUND_DISCOUNT, text: "`discount` returns fractions of a cent. I will round it." },
]);
for (const args of [["trust", "-y"], ["tasks", "run", "readme"], ["Fix the cart's totals"]])
  await project.run(args, { model, onEnd });

const web = await startWeb(project, { onEnd });
const browser = await chromium.launch({ executablePath: pathOf("chromium") });
const page = await browser.newPage(PHONE);
const save = (name) => page.screenshot({ path: join(REPO, `docs/images/phone-${name}.png`) });
await page.goto(web.address);
await page.getByText("Needs you").waitFor();
await page.evaluate("document.fonts.ready");
await save("runs");
await page.emulateMedia({ colorScheme: "dark" });
await page.getByText("Needs you").tap();
await page.locator(".approval").waitFor();
await page.locator(".figure").first().waitFor();
await save("approval");
await browser.close();
await web.stop();
model.close();
