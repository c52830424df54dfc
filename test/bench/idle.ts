// What things cost while they are not used: 1,000 skills at launch, and 100 tasks in a daemon. Needs Linux's /proc.
import { readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { say, startModelServer } from "../support/model-server.ts";
import { tempProject } from "../support/project.ts";
import { atExit, launch, median } from "./support.ts";

const ROUNDS = 21;
const IDLE_SECONDS = 60;
const filesOf = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, index) => make(index)));

let arrived = 0;
const model = await startModelServer(() => ((arrived = performance.now()), say("Done.")));
const skill = (n) => [
  `skills/s${n}/SKILL.md`,
  `---\nname: s${n}\ndescription: ${"Does one job well. ".repeat(10)}\n---\n${"A step.\n".repeat(500)}`,
];
const homes = [0, 1000].map((count) => tempProject({}, { home: filesOf(count, skill), onEnd: atExit }));
const times = homes.map(() => []);
// Files saved a moment ago are not yet taken from the cache.
await delay(3000);
for (let round = 0; round < ROUNDS; round++)
  for (const [index, project] of homes.entries()) {
    const started = performance.now();
    await launch(project, ["Say it"], { model }).done;
    times[index].push(arrived - started);
  }
const [none, many] = times.map(median);
console.log(
  `Launch: ${none.toFixed(0)} ms with no skills, ${many.toFixed(0)} ms with 1,000 (${(many / none).toFixed(2)}x); the first with them ${times[1][0].toFixed(0)} ms`,
);

const task = (n) => [
  `.sleepycode/tasks/t${n}.yaml`,
  `cron: "${n % 60} 3 29 2 *"\ntimezone: Europe/Berlin\nprompt: Tidy up.`,
];
const project = tempProject(filesOf(100, task), { git: true, onEnd: atExit });
await launch(project, ["trust"]).done;
const daemon = launch(project, ["tasks", "daemon"], { model });
const proc = (name) => readFileSync(`/proc/${daemon.child.pid}/${name}`, "utf8");
const cpuMs = () => Number(proc("schedstat").split(" ")[0]) / 1e6;
await delay(15_000);
const before = cpuMs();
await delay(IDLE_SECONDS * 1000);
const megabytes = Number(/VmRSS:\s+(\d+)/.exec(proc("status"))[1]) / 1024;
console.log(
  `Daemon with 100 tasks: ${(cpuMs() - before).toFixed(1)} ms of CPU in ${IDLE_SECONDS} s, ${megabytes.toFixed(0)} MB`,
);
daemon.child.kill();
model.close();
