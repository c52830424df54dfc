// Runs the commands in docs/start against the built product. UPDATE_WALKTHROUGHS=1 writes their output into the pages.
import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, say, scriptedModel } from "./support/model-server.ts";
import { REPO, tempProject } from "./support/project.ts";
import { filesOf, FIX_SHIPPING, ROUND_DISCOUNT, SHOP, skillHub, walkthrough } from "./support/shop.ts";

const RUN_ID = /\bfix-tests-[\w-]+/;
const readCart = call("read_file", { path: "src/cart.js" });

/** Without the ids, times and amounts that differ from run to run. */
const comparable = (text) =>
  text
    .replace(new RegExp(RUN_ID, "g"), "RUN")
    .replace(/thread \w+-\w+/g, "THREAD")
    .replace(/\b(?=[a-z]*\d)[\da-f]{7,40}\b/g, "HASH")
    .replace(/\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b/g, "DATE")
    .replace(/\d+/g, "0")
    .replace(/ +/g, " ");

async function follow(page, steps, { files, settings } = {}) {
  const project = tempProject({ ...SHOP, ...files }, { git: true, home: { "settings.json": { ...settings } } });
  const model = await scriptedModel(steps);
  let [text, runId] = [walkthrough(page), undefined];
  const blocks = [...text.matchAll(/^`(\S+)`\n\n```\w+\n.*?```|^```console\n\$ sleepycode ([^\n]*)\n(.*?)```/gms)];
  expect(blocks.length).toBeGreaterThan(2);
  for (const [block, path, line, shown] of blocks) {
    if (path) {
      project.write({ [path]: filesOf(page)[path] });
      continue;
    }
    const typed = line.replace(RUN_ID, runId);
    const args = [...typed.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
    const { status, stdout, stderr } = await project.run(args, { model, env: { TZ: "UTC" } });
    expect(status, stderr).toBe(0);
    const output = (stderr + stdout)
      .replaceAll(project.root, "~/shop")
      .replaceAll(project.userFolder, "~")
      .replaceAll(join(REPO, "dist"), "…");
    runId ??= RUN_ID.exec(output)?.[0];
    if (!process.env.UPDATE_WALKTHROUGHS) expect(comparable(output), line).toBe(comparable(shown));
    text = text.replace(block, () => `\`\`\`console\n$ sleepycode ${typed}\n${output}\`\`\``);
  }
  if (process.env.UPDATE_WALKTHROUGHS) fs.writeFileSync(join(REPO, "docs/start", `${page}.md`), text);
  return { project, model };
}

// The pages show POSIX paths.
const walk = test.skipIf(process.platform === "win32");

walk("getting started", async () => {
  const { project } = await follow("getting-started", [
    readCart,
    say("total() takes the coupon's discount off the subtotal, then adds shipping below 50.00."),
    readCart,
    ROUND_DISCOUNT,
    say("discount() now rounds to whole cents."),
  ]);
  expect(project.read("src/cart.js")).toBe(SHOP["src/cart.js"]);
});

walk("install a skill", async () => {
  const steps = [call("use_skill", { name: "release-notes" }), say("Added: the cart, with coupons and shipping.")];
  const { model } = await follow("install-a-skill", steps, { settings: (await skillHub()).settings });
  expect(model.lastToolResult()).toContain("Group the commits");
});

walk("write an agent", async () => {
  const { project } = await follow("write-an-agent", [
    readCart,
    call("write_file", { path: "test/shipping.test.js", content: "// Tests of shipping()\n" }),
    FIX_SHIPPING,
    say("I added test/shipping.test.js. I also found a bug in total(), but I may not edit src/cart.js."),
  ]);
  expect([project.has("test/shipping.test.js"), project.read("src/cart.js")]).toEqual([true, SHOP["src/cart.js"]]);
});

walk("schedule a task", async () => {
  const answer = say("The discount is now rounded, and shipping is based on the amount after the discount.");
  const { project } = await follow("schedule-a-task", [readCart, ROUND_DISCOUNT, FIX_SHIPPING, answer]);
  expect(project.read("src/cart.js")).toContain("shipping(due)");
});
