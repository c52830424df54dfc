import type { Host } from "../kernel/contracts/kernel.ts";
import type { HostOptions } from "../kernel/host.ts";
import { startProduct } from "./start.ts";

/** Starts SleepyCode inside another program. Dispose the host when done. */
export function startSleepyCode(options: Pick<HostOptions, "env" | "services"> = {}): Promise<Host> {
  return startProduct({ ...options, kind: "library" });
}
