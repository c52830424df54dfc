import { Queue } from "#kernel/api";
import type { RunList } from "#kernel/contracts/run-list";
import type { Stream } from "../server/streams.ts";

/** Sends the list now, and again whenever it differs. */
export async function feedRuns(runs: RunList, stream: Stream): Promise<void> {
  const reads = new Queue();
  let sent = "";
  const send = (): Promise<void> =>
    reads.run(async () => {
      const items = await runs.list();
      const text = JSON.stringify(items);
      if (text !== sent) stream.send({ type: "runs", items });
      sent = text;
    });
  stream.onEnd(runs.watch(() => void send().catch(() => stream.end())));
  await send();
}
