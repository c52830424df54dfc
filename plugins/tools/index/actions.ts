import type { Action } from "#kernel/contracts/problems";

export const REBUILD_ACTION: Action = { label: "Rebuild the index", command: ["index", "rebuild"] };
