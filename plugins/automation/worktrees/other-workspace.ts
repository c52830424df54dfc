import { HOST, type Workspace } from "#kernel/contracts/kernel";

/** Opens a checkout of `from`, or the folder that `from` is a checkout of, for the length of `work`. */
export async function inWorkspaceAt<Result>(
  folder: string,
  from: Workspace,
  work: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  if (folder === from.root) return work(from);
  const other = await (await from.get(HOST)).openWorkspace(folder, { configFrom: from.configRoot, flags: from.flags });
  try {
    return await work(other);
  } finally {
    await other.dispose();
  }
}
