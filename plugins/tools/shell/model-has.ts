import type { Run } from "#kernel/contracts/runs";
import { TOOLBOX } from "#kernel/contracts/tools";

/** Whether the model's requests describe this tool. */
export async function modelHas(tool: string, run: Run): Promise<boolean> {
  const tools = await (await run.scope.find(TOOLBOX))?.definitions(run);
  return tools?.some(({ name }) => name === tool) ?? false;
}
