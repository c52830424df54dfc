import type { Contribution, Scope } from "../contracts/kernel.ts";
import type { Run } from "../contracts/runs.ts";
import type { Point } from "../contracts/tokens.ts";
import { OUTPUT_FILTERS } from "../contracts/tools.ts";

/** The code of every contribution. One that cannot load fails them all, as a point that enforces rules needs. */
export async function loadAll<Code>(scope: Scope, point: Point<unknown, Code>): Promise<Code[]> {
  return Promise.all((await scope.contributions(point)).map((contribution) => contribution.load()));
}

/** Applies the output filters. Text from a file or a command passes them before the model, the log or the screen gets it. */
export async function outputFilterOf(run: Run): Promise<(text: string) => string> {
  const filters = await loadAll(run.scope, OUTPUT_FILTERS);
  return (text) => filters.reduce((filtered, filter) => filter(filtered, run), text);
}

/** The code of the contributions that load; `onBroken` is called for the others. One that does not apply is not loaded. */
export async function loadWorking<Code, Data = unknown>(
  scope: Scope,
  point: Point<Data, Code>,
  onBroken?: (error: unknown, contribution: Contribution<Data, Code>) => void,
  applies: (data: Data) => boolean = () => true,
): Promise<Code[]> {
  const working: Code[] = [];
  for (const contribution of await scope.contributions(point)) {
    try {
      if (applies(contribution.data)) working.push(await contribution.load());
    } catch (error) {
      onBroken?.(error, contribution);
    }
  }
  return working;
}
