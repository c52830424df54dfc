import { WORKSPACE } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import { SHELL } from "#kernel/contracts/shell";

export const isOn = ({ settings }: Run): boolean => settings.get("languageServerUse") !== "off";

/** A server runs the folder's own code, so it needs the user's trust, or auto mode's sandbox. */
export async function mayStartServers(run: Run): Promise<boolean> {
  if (!isOn(run)) return false;
  if ((await run.scope.get(WORKSPACE)).trust.trusted) return true;
  return run.approvalMode === "auto" && (await run.scope.get(SHELL)).isSandboxed(run);
}
