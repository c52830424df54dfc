// One run of 2,000 reads, edits and commands: memory and open files as it goes, and what it leaves. Needs Linux's /proc.
import { deepEqual, ok } from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { call, say, startModelServer } from "../support/model-server.ts";
import { tempProject } from "../support/project.ts";
import { atExit, launch, median } from "./support.ts";

// Each sample falls after the same kind of step.
const [STEPS, SAMPLE] = [2000, 200];
const project = tempProject(
  { "count.js": "let count = 0;\n", "long.txt": "A line of text.\n".repeat(5000) },
  { git: true, onEnd: atExit },
);
const steps = [
  (n) => call("read_file", { path: "long.txt", offset: n + 1, limit: 100 }),
  (n) => call("edit_file", { path: "count.js", old_string: `= ${n >> 2};`, new_string: `= ${(n >> 2) + 1};` }),
  (n) => call("search_text", { pattern: `= ${(n >> 2) + 1};` }),
  (n) => call("run_command", { command: `echo ${n} > out.txt` }),
];
const [rows, gaps] = [[], []];
let [step, answered] = [0, performance.now()];
const model = await startModelServer(({ body }) => {
  if (!body.tools) return say("So far: counting.");
  gaps.push(performance.now() - answered);
  if (step && step % SAMPLE === 0) {
    const megabytes = Math.round(
      Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${run.child.pid}/status`, "utf8"))[1]) / 1024,
    );
    rows.push({
      step,
      megabytes,
      openFiles: readdirSync(`/proc/${run.child.pid}/fd`).length,
      msPerStep: Number(median(gaps.splice(0)).toFixed(1)),
    });
  }
  answered = performance.now();
  return step === STEPS ? say("Done.") : steps[step % steps.length](step++);
});
const run = launch(project, ["-y", "--max-steps", "0", "Count on"], { model });
await run.done;
model.close();
console.table(rows);

deepEqual(project.read("count.js"), `let count = ${STEPS / 4};\n`);
ok(rows.at(-1).megabytes < rows[1].megabytes * 1.25, "Memory grew by more than a quarter after step 400.");
ok(rows.at(-1).openFiles <= rows[0].openFiles + 5, "Open files piled up.");
const environmentOf = (pid) => {
  try {
    return readFileSync(`/proc/${pid}/environ`, "utf8");
  } catch {
    return "";
  }
};
deepEqual(
  readdirSync("/proc").filter((pid) => /^\d+$/.test(pid) && environmentOf(pid).includes(project.home)),
  [],
);
deepEqual(
  readdirSync(project.home, { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile() && /lock/.test(entry.parentPath.slice(project.home.length)),
  ),
  [],
);
console.log("No process or lock is left.");
