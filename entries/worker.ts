// The program with no front end. It runs one thread in the background, and exits when that is idle.
import { once } from "node:events";
import { writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { WORKER, type WorkerJob, type WorkerReport } from "../kernel/contracts/background.ts";
import { HOST_SECRETS, type HostSecrets } from "../kernel/contracts/secrets.ts";
import { recordOf } from "../kernel/util/errors.ts";
import { startProduct, stopProduct } from "./start.ts";

/** Not the standard output, to which any plugin may print. */
const REPORTS = 3;

function report(message: WorkerReport): void {
  try {
    writeSync(REPORTS, `${JSON.stringify(message)}\n`);
  } catch {
    // The sender has exited, and the work goes on without it.
  }
}

function inMemory(given: WorkerJob["keys"]): HostSecrets {
  const keys = new Map(Object.entries(given));
  return {
    names: async () => [...keys.keys()],
    get: async (name) => keys.get(name),
    set: async (name, value) => void keys.set(name, value),
    delete: async (name) => void keys.delete(name),
  };
}

async function main(): Promise<void> {
  const input = createInterface({ input: process.stdin });
  const begun = once(input, "close").catch(() => undefined);
  const [line] = (await once(input, "line")) as [string];
  const job = JSON.parse(line) as WorkerJob;
  const services = Object.keys(job.keys).length ? { [HOST_SECRETS]: inMemory(job.keys) } : {};
  const host = await startProduct({ kind: "cli", services });
  const stopped = Promise.race(["SIGTERM", "SIGINT"].map((signal) => once(process, signal)));
  try {
    const worker = await host.get(WORKER);
    await Promise.race([worker.run(job, { begun, report }), stopped]);
  } finally {
    await stopProduct(host);
  }
}

// An explicit exit, so that no timer or socket left by a plugin keeps the process alive.
main().then(
  () => process.exit(0),
  (error: unknown) => {
    report({ type: "error", error: recordOf(error) });
    process.exit(1);
  },
);
