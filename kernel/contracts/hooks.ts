import type { Hook } from "./generated/hook.ts";
import type { Point } from "./tokens.ts";

export type { Hook };

export const HOOKS: Point<Hook> = "hooks";
