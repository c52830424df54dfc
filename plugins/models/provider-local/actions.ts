import type { Action } from "#kernel/contracts/problems";

export const SET_UP_ACTION: Action = { label: "Set up a local model", command: ["login", "local"] };
