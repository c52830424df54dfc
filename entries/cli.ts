#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { TERMINAL } from "../kernel/contracts/front-ends.ts";
import { messageOf } from "../kernel/util/errors.ts";
import { startProduct, stopProduct } from "./start.ts";

async function main(): Promise<number> {
  const host = await startProduct({ kind: "cli" });
  try {
    // V8 would otherwise hold up the exit while it optimises the WebAssembly parser behind fetch.
    setFlagsFromString("--liftoff-only");
    return await (await host.get(TERMINAL)).run(process.argv.slice(2));
  } finally {
    await stopProduct(host);
  }
}

// An explicit exit, so that no timer or socket left by a plugin keeps the process alive.
main().then(
  (status) => process.exit(status),
  (error: unknown) => {
    process.stderr.write(`${messageOf(error)}\n`);
    process.exit(1);
  },
);
