// The user's settings hold in every folder, so an entry that is of no use here may still be needed in another.
import { existsSync } from "node:fs";
import type { Host, Workspace } from "./kernel.ts";

/** What `read` finds in all the other trusted folders. */
export async function inOtherFolders<Item>(
  host: Host,
  { configRoot }: Workspace,
  read: (other: Workspace) => Item[] | Promise<Item[]>,
): Promise<Item[]> {
  const items: Item[] = [];
  for (const folder of host.trustedFolders().filter((each) => each !== configRoot && existsSync(each))) {
    const other = await host.openWorkspace(folder);
    try {
      items.push(...(await read(other)));
    } finally {
      await other.dispose();
    }
  }
  return items;
}
