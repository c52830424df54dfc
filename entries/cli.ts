#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { TERMINAL } from "../kernel/contracts/front-ends.ts";
import { messageOf } from "../kernel/errors.ts";
import { startProduct } from "./start.ts";

async function main(): Promise<number> {
  const host = await startProduct({ kind: "cli" });
  try {
    // V8 would otherwise hold up the exit while it optimises the WebAssembly parser behind fetch.
    setFlagsFromString("--liftoff-only");
    return await (await host.get(TERMINAL)).run(process.argv.slice(2));
  } finally {
    await host.dispose();
  }
}

main().then(
  (status) => (process.exitCode = status),
  (error: unknown) => {
    process.stderr.write(`${messageOf(error)}\n`);
    process.exitCode = 1;
  },
);
