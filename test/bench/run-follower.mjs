// One client of test/bench/runs.ts. It follows threads, and notes when each word arrives.
import { createRequire } from "node:module";

const host = await createRequire(import.meta.url)("../../dist/library.cjs").startSleepyCode();
const sessions = await (await host.openWorkspace(".")).get("sessions");
const threads = {};

function watch(session) {
  const seen = (threads[session.thread.id] = { words: "", times: {}, numbers: [] });
  session.onEvent(({ type, text, seq }) => {
    if (seq) seen.numbers.push(seq);
    if (type !== "text-delta") return;
    seen.words += text;
    // This clock is the same in every process.
    for (const word of text.trim().split(" ")) seen.times[word] = Number(process.hrtime.bigint()) / 1e6;
  });
  session.follow();
  return session;
}

const tasks = {
  begin() {
    const session = watch(sessions.create({ attended: true }));
    return new Promise((resolve) =>
      session.send({ kind: "prompt", text: "Speak" }, { onAccepted: () => resolve(session.thread.id) }),
    );
  },
  follow: (ids) => ids.map((id) => watch(sessions.open(id)).thread.events.length),
  report: () => threads,
};
process.on("message", async ([name, input]) => process.send({ value: await tasks[name](input) }));
process.on("disconnect", () => host.dispose());
process.send({});
