import type { Contribution, Scope } from "../contracts/kernel.ts";
import type { Point } from "../contracts/tokens.ts";

/** The code of every contribution. One that cannot load fails them all, as a point that enforces rules needs. */
export async function loadAll<Code>(scope: Scope, point: Point<unknown, Code>): Promise<Code[]> {
  return Promise.all((await scope.contributions(point)).map((contribution) => contribution.load()));
}

/** The code of the contributions that load; `onBroken` is called for the others. */
export async function loadWorking<Code>(
  scope: Scope,
  point: Point<unknown, Code>,
  onBroken?: (error: unknown, contribution: Contribution<unknown, Code>) => void,
): Promise<Code[]> {
  const working: Code[] = [];
  for (const contribution of await scope.contributions(point)) {
    try {
      working.push(await contribution.load());
    } catch (error) {
      onBroken?.(error, contribution);
    }
  }
  return working;
}
