import type { Effect, Risk } from "#kernel/contracts/tools";

const EDITS = "edits to workspace files";

/** Undefined for an effect that needs approval each time. */
function describe(effect: Effect, risk: Risk): string | undefined {
  if (effect.kind === "file.write" && risk === "R2") return EDITS;
  if (effect.kind === "network" && risk === "R1") return `reading from ${effect.host}`;
  return effect.kind === "command" && risk === "R3" ? `the command ${effect.command}` : undefined;
}

function keyOf(effect: Effect): string {
  if (effect.kind === "network") return `host ${effect.host}`;
  return effect.kind === "command" ? JSON.stringify([effect.command, effect.cwd, Boolean(effect.sandboxed)]) : EDITS;
}

type Rated = { effect: Effect; risk: Risk };

/** The approvals that last until the workspace closes. They are never stored. */
export class RememberedApprovals {
  readonly keys = new Set<string>();

  /** What remembering these would trust, if all of them can be remembered. */
  offer(effects: Rated[]): string | undefined {
    const words = effects.map(({ effect, risk }) => describe(effect, risk));
    return words.length && words.every(Boolean) ? [...new Set(words)].join(" and ") : undefined;
  }

  add(effects: Rated[]): void {
    for (const { effect, risk } of effects) if (describe(effect, risk)) this.keys.add(keyOf(effect));
  }

  has({ effect, risk }: Rated): boolean {
    return describe(effect, risk) !== undefined && this.keys.has(keyOf(effect));
  }
}
