// The small project in the manual's walkthroughs and pictures. Its cart has two bugs.
import fs from "node:fs";
import { join } from "node:path";
import { gitHubDouble } from "../plugins/extensions/marketplace/github-double.ts";
import { call } from "./model-server.ts";
import { REPO, tempProject } from "./project.ts";

const CART = `import { couponFor } from "./coupons.js";

const FREE_SHIPPING_FROM = 5000;
const SHIPPING = 495;

/** All amounts are in cents. */
export function subtotal(items) {
  return items.reduce((sum, item) => sum + item.price * item.count, 0);
}

export function discount(amount, code) {
  const coupon = couponFor(code);
  if (!coupon) return 0;
  return (amount * coupon.percent) / 100;
}

export function shipping(amount) {
  return amount >= FREE_SHIPPING_FROM ? 0 : SHIPPING;
}

export function total(items, code) {
  const amount = subtotal(items);
  const due = amount - discount(amount, code);
  return due + shipping(amount);
}
`;
const TESTS = `import assert from "node:assert";
import { test } from "node:test";
import { total } from "../src/cart.js";

test("a total is whole cents", () => assert.equal(total([{ price: 999, count: 1 }], "SPRING"), 1344));
test("shipping follows the discount", () => assert.equal(total([{ price: 2500, count: 2 }], "SPRING"), 4745));
`;
export const SHOP = {
  "package.json": { name: "shop", type: "module", scripts: { test: "node --test" } },
  "README.md": "# Shop\n",
  "src/cart.js": CART,
  "src/coupons.js":
    "const COUPONS = { SPRING: { percent: 15 } };\n\nexport const couponFor = (code) => COUPONS[code];\n",
  "test/cart.test.js": TESTS,
};

const edit = (old_string, new_string) => call("edit_file", { path: "src/cart.js", old_string, new_string });
export const ROUND_DISCOUNT = edit("(amount * coupon.percent) / 100", "Math.round((amount * coupon.percent) / 100)");
export const FIX_SHIPPING = edit("due + shipping(amount)", "due + shipping(due)");

const SKILL = {
  name: "release-notes",
  description: "Writes release notes from the git log.",
  body: "Group the commits since the last tag under Added, Changed and Fixed.",
};

/** Stand-ins for SkillsMP and GitHub, which offer one skill in example/skills. */
export function skillHub(onEnd?, listedOnly = {}) {
  const text = `---\nname: ${SKILL.name}\ndescription: ${SKILL.description}\n---\n${SKILL.body}\n`;
  const source = tempProject({ [`skills/${SKILL.name}/SKILL.md`]: text }, { git: true, onEnd });
  return gitHubDouble(source, { repository: "example/skills", skill: SKILL, listedOnly, pages: 1, onEnd });
}

export const walkthrough = (page) => fs.readFileSync(join(REPO, "docs/start", `${page}.md`), "utf8");

/** The files that a walkthrough tells its reader to write, by path. */
export function filesOf(page) {
  const blocks = walkthrough(page).matchAll(/^`([\w./-]+)`\n\n```\w+\n(.*?)```/gms);
  return Object.fromEntries([...blocks].map(([, path, text]) => [path, text]));
}
