// npm run soak:promises -- [--count N] [--from N] [--product DIST] [--at-once N]
// Plays the numbered sequences, and for each rule that is broken prints a shortened sequence that breaks it.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { describe, sequenceOf, simpler } from "./actions.ts";
import { play } from "./play.ts";
import { removeTemplates } from "./world.ts";

const option = (value) => ({ type: "string", default: value });
const { values } = parseArgs({
  options: { count: option("10000"), from: option("1"), product: option("dist"), "at-once": option("3") },
});
const [product, first, count] = [resolve(values.product), Number(values.from), Number(values.count)];

async function shortened(sequence, rule) {
  for (const candidate of simpler(sequence))
    if ((await play(product, candidate)).broken.some((each) => each.rule === rule)) return shortened(candidate, rule);
  return sequence;
}

const [numbers, failing, totals] = [Array.from({ length: count }, (_, index) => first + index).values(), new Map(), {}];
let played = 0;
async function lane() {
  for (const number of numbers) {
    const { broken, counts } = await play(product, sequenceOf(number));
    for (const [what, amount] of Object.entries(counts)) totals[what] = (totals[what] ?? 0) + amount;
    for (const [rule, detail = ""] of new Map<string, string>(broken.map((each) => [each.rule, each.detail]))) {
      const isNew = !failing.has(rule);
      failing.set(rule, [...(failing.get(rule) ?? []), number]);
      console.log(`${number}: ${rule}. ${detail}`);
      if (isNew) console.log(`${number}, shortened: ${describe(await shortened(sequenceOf(number), rule))}`);
    }
    if (++played % 100 === 0) console.log(`${played} played in ${Math.round(performance.now() / 1000)} s`);
  }
}
await Promise.all(Array.from({ length: Number(values["at-once"]) }, lane));
removeTemplates();

for (const what of Object.keys(totals).sort()) console.log(`${totals[what]} ${what}`);
for (const [rule, list] of failing) console.log(`${rule}: ${list.length} sequences, first ${Math.min(...list)}`);
console.log(`${played} sequences, ${new Set([...failing.values()].flat()).size} broke a rule`);
process.exitCode = failing.size ? 1 : 0;
