import type { Host, Workspace } from "#kernel/contracts/kernel";

/** Opens a folder with the user's settings and plugins only, so that listing a project runs none of its code. */
export function openWithoutProject(host: Host, folder = host.home): Promise<Workspace> {
  return host.openWorkspace(folder, { configFrom: host.home });
}
