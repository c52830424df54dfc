import fs from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, replaceFile } from "#kernel/api";
import type { Finding } from "#kernel/contracts/commands";

const MEBIBYTE = 1024 * 1024;
const LOW_SPACE = 200 * MEBIBYTE;
/** Too large to fit in the slack that a full disk has left. */
const PROBE_BYTES = 64 * 1024;

/** Only a real write is proof: permissions do not show a full disk or a quota. */
function tryWriting(folder: string): void {
  const probe = join(folder, `.doctor-${process.pid}`);
  replaceFile(probe, Buffer.alloc(PROBE_BYTES, 1), { flush: true });
  fs.rmSync(probe);
}

export function checkHome(home: string): Finding {
  const name = "Home";
  let existing = home;
  while (!fs.existsSync(existing) && dirname(existing) !== existing) existing = dirname(existing);
  try {
    tryWriting(existing);
    // One run under sudo leaves a folder that the user cannot write to.
    for (const entry of existing === home ? fs.readdirSync(home, { withFileTypes: true }) : [])
      if (entry.isDirectory()) fs.accessSync(join(home, entry.name), fs.constants.W_OK);
  } catch (error) {
    const next = "Free some space or fix the permissions, or set SLEEPYCODE_HOME to another folder.";
    return { name, status: "error", detail: `${home} cannot be written: ${messageOf(error)}. ${next}` };
  }
  const { bavail, bsize, blocks } = fs.statfsSync(existing);
  // Some network file systems report no size at all.
  if (blocks && bavail * bsize < LOW_SPACE)
    return { name, status: "warning", detail: `${home} has only ${Math.floor((bavail * bsize) / MEBIBYTE)} MiB free` };
  return { name, status: "ok", detail: existing === home ? home : `${home} (created on first use)` };
}
