// How a page's list of 1,000 entries compares with one of 20, while the user types a filter and scrolls.
import { chromium } from "playwright-core";
import { showPage } from "../support/pages.ts";
import { pathOf } from "../support/program-paths.ts";
import { tempProject } from "../support/project.ts";
import { atExit, median } from "./support.ts";

const ROUNDS = 9;
const LIMIT = 1.5;
const about = (index) => `Does job number ${index} well, and says in a few more words when to use it.`;
const LISTS = {
  agents: (index) => [`agents/entry-${index}.yaml`, { description: about(index), prompt: "Work." }],
  "marketplace/installed": (index) => [
    `skills/entry-${index}/SKILL.md`,
    `---\nname: entry-${index}\ndescription: ${about(index)}\n---\nWork.\n`,
  ],
  "tasks/hooks": (index) => [`hooks/entry-${index}.yaml`, { description: about(index), on: "prompt", action: "warn" }],
};

/** In the page: the time from each key, and from each step of a scroll, to the frame that shows it. */
const MEASURE = `(async () => {
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const timed = async (step) => {
    await frame();
    const started = performance.now();
    step();
    await frame();
    return performance.now() - started;
  };
  const box = document.querySelector("input[type=search]");
  const [filter, scroll] = [[], []];
  for (const text of ["e", "en", "entry", "entry-", "entry-1", "entry-", "job well", "job", "j", ""])
    filter.push(await timed(() => ((box.value = text), box.dispatchEvent(new Event("input")))));
  for (let step = 0; step < 100; step++) {
    const isAtEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
    scroll.push(await timed(() => (isAtEnd ? scrollTo(0, 0) : scrollBy(0, 100))));
  }
  scrollTo(0, 0);
  return { filter, scroll };
})()`;

const slowest = (times) => times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.9) - 1];
// Each project cleans up at exit.
process.setMaxListeners(0);
const browser = await chromium.launch({ executablePath: pathOf("chromium") });
const results = [];
for (const [address, entry] of Object.entries(LISTS)) {
  const sizes = [];
  for (const count of [20, 1000]) {
    const home = Object.fromEntries(Array.from({ length: count }, (_, index) => entry(index)));
    const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
    const { connection } = await showPage(page, await tempProject({}, { home, onEnd: atExit }).open(), address);
    await page.getByText("entry-0", { exact: true }).waitFor({ timeout: 120_000 });
    sizes.push({ page, connection, filter: [], scroll: [] });
  }
  for (let round = 0; round < ROUNDS; round++)
    for (const size of sizes) {
      const times = await size.page.evaluate(MEASURE);
      for (const what of ["filter", "scroll"]) size[what].push(slowest(times[what]));
    }
  for (const what of ["filter", "scroll"]) {
    const [short, long] = sizes.map((size) => median(size[what]));
    results.push({
      address,
      what,
      "20 (ms)": short.toFixed(1),
      "1,000 (ms)": long.toFixed(1),
      ratio: (long / short).toFixed(2),
    });
    if (long / short > LIMIT) process.exitCode = 1;
  }
  for (const { page, connection } of sizes) {
    connection.dispose();
    await page.close();
  }
}
await browser.close();
console.table(results);
console.log(
  `The 90th percentile of each round, and the median of ${ROUNDS} rounds. The target is at most ${LIMIT} times.`,
);
process.exit();
