// What the packaged extension costs in a real VS Code: at activation, opening a long thread, and streaming into it.
import fs from "node:fs";
import { availableParallelism, loadavg } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createVSIX } from "@vscode/vsce";
import { REPO, tempFolder, writeFiles } from "../support/project.ts";
import { chunk } from "../support/model-server.ts";
import { Editor, packagedExtension, storeThread, until } from "../support/vscode.ts";
import { median } from "./support.ts";

const ROUNDS = 7;
const [TOKENS_PER_SECOND, STREAM_SECONDS] = [200, 10];
const TOKENS =
  "Some **bold** words and `code` in a sentence.\n\n- one item\n- another\n\n```js\nconst answer = compute(42);\n```\n\n".split(
    /(?<=\s)(?=\S)/,
  );

// Extensions share one module cache, so another can tell what ours has loaded.
const PROBE = {
  "package.json": {
    name: "probe",
    publisher: "bench",
    version: "1.0.0",
    engines: { vscode: "^1.106.0" },
    main: "main.js",
    activationEvents: ["onStartupFinished"],
  },
  "main.js": `exports.activate = async () => {
    await require("vscode").extensions.getExtension("sleepycode.sleepycode").activate();
    const write = () => require("fs").writeFileSync(process.env.HOME + "/loaded.json", JSON.stringify(Object.keys(require.cache)));
    setTimeout(write, 4000);
  };`,
};

const results = [];
const report = (what, figure, target?, isMet = true) => {
  results.push({ what, figure, target: target ?? "" });
  if (!isMet) process.exitCode = 1;
};

async function activation(editor) {
  const listed = join(editor.project.userFolder, "loaded.json");
  const paths = await until("the list of loaded code", () => JSON.parse(fs.readFileSync(listed, "utf8")));
  const ours = paths.filter((path) => path.includes("sleepycode.sleepycode"));
  // The manifests are read as a file, so they are not in the module cache.
  const bytes = [...ours, join(ours[0], "../built-ins.json")].reduce((sum, path) => sum + fs.statSync(path).size, 0);
  report("code loaded at activation", `${Math.round(bytes / 1000)} kB`, "under 500 kB", bytes > 0 && bytes < 500_000);
  await editor.command("Developer: Show Running Extensions");
  for (const name of ["SleepyCode", "Git"]) {
    const row = editor.page.locator(".runtime-extensions-editor .monaco-list-row", {
      has: editor.page.getByText(name, { exact: true }),
    });
    report(`activation of ${name}`, /\d+ ?ms/.exec(await row.innerText())?.[0]);
  }
  await editor.command("View: Close All Editors");
}

/** From the click in the Threads view to the frame that shows the last answer, by the browser's clock. */
async function timeToOpen(editor, messages) {
  const { page, chat } = editor;
  await page.evaluate(
    'addEventListener("click", () => (window.clickedAt = Date.now()), { capture: true, once: true })',
  );
  const drawn = chat.evaluate(`new Promise((resolve) => {
    const isInView = (line) => line.textContent === "Answer ${messages / 2}" && line.checkVisibility({ visibilityProperty: true }) && line.getBoundingClientRect().top < innerHeight;
    const look = () => ([...document.querySelectorAll(".reply p")].some(isInView) ? resolve(Date.now()) : requestAnimationFrame(look));
    look();
  })`);
  await editor.row("Threads", `Of ${messages} messages`).click();
  return (await drawn) - (await page.evaluate("window.clickedAt"));
}

async function opening(editor) {
  const times = { 50: [], 5000: [] };
  for (const messages of [50, 5000]) {
    const { id, threads } = await storeThread(editor.project, messages);
    await threads.label(id, { name: `Of ${messages} messages` });
  }
  await editor.openChat();
  await editor.command("SleepyCode: Show Threads");
  for (let round = 0; round < ROUNDS; round++) {
    for (const messages of [50, 5000]) {
      await sleep(500);
      times[messages].push(await timeToOpen(editor, messages));
    }
  }
  const [short, long] = [median(times[50]), median(times[5000])];
  report(
    "opening 5,000 messages, against 50",
    `${long} ms / ${short} ms = ${(long / short).toFixed(2)}`,
    "at most 2",
    long <= 2 * short,
  );
}

/** Those of the workbench and of its web pages, with their durations in microseconds. */
function mainThreadTasks(events) {
  const threadOf = ({ pid, tid }) => `${pid} ${tid}`;
  const main = new Set(events.filter(({ args }) => args?.name === "CrRendererMain").map(threadOf));
  const tasks = events.filter((event) => event.name === "RunTask" && event.tdur && main.has(threadOf(event)));
  if (!tasks.length) throw new Error("The trace has no tasks with CPU times.");
  return tasks;
}

async function streaming(editor) {
  const { chat, model } = editor;
  const response = new Promise((resolve) =>
    model.add(({ res }) => resolve(res.writeHead(200, { "content-type": "text/event-stream" }))),
  );
  await editor.ask("Stream");
  const stream = await response;
  await sleep(500);
  const browser = editor.page.context().browser();
  await browser.startTracing(undefined, { categories: ["disabled-by-default-devtools.timeline", "devtools.timeline"] });
  const start = Date.now();
  for (let sent = 0; sent < TOKENS_PER_SECOND * STREAM_SECONDS; sent++) {
    await sleep(Math.max(0, start + (sent * 1000) / TOKENS_PER_SECOND - Date.now()));
    stream.write(chunk({ content: TOKENS[sent % TOKENS.length] }));
  }
  const seconds = (Date.now() - start) / 1000;
  stream.end(`${chunk({}, "stop")}data: [DONE]\n\n`);
  await chat.getByRole("status").getByText("Finished").waitFor();
  await sleep(1000);
  const trace = await browser.stopTracing();
  fs.writeFileSync(join(REPO, ".cache/e2e/streaming-trace.json"), trace);
  const tasks = mainThreadTasks(JSON.parse(trace).traceEvents);
  const blocks = await chat.locator(".reply").last().locator(".code-block").count();
  if (blocks < 50) throw new Error(`The reply was not drawn: it has ${blocks} code blocks.`);
  const rate = Math.round((TOKENS_PER_SECOND * STREAM_SECONDS) / seconds);
  // On a busy machine the clock also counts the time in which the thread did not run.
  const longest = Math.max(...tasks.map(({ tdur }) => tdur / 1000));
  report(
    `longest task at ${rate} tokens a second, CPU time`,
    `${Math.round(longest)} ms`,
    "at most 50 ms",
    longest <= 50,
  );
  report("tasks over 50 ms by the clock", `${tasks.filter(({ dur }) => dur > 50_000).length} of ${tasks.length}`);
  report("load average, cores", `${loadavg()[0].toFixed(1)}, ${availableParallelism()}`);
}

const { size } = fs.statSync(await packagedExtension());
report(".vsix", `${(size / 1e6).toFixed(2)} MB`, "under 10 MB", size < 10e6);
const cwd = tempFolder((remove) => process.on("exit", remove));
const probe = join(cwd, "probe.vsix");
writeFiles(cwd, PROBE);
await createVSIX({ cwd, packagePath: probe, dependencies: false, allowMissingRepository: true, skipLicense: true });
const editor = new Editor();
try {
  // A request for a summary would take the scripted stream.
  await editor.start({ extensions: [probe], home: { "settings.json": { autoSummarizeThreshold: 0 } } });
  for (const measure of [activation, opening, streaming]) await measure(editor);
} finally {
  await editor.stop();
  console.table(results);
}
