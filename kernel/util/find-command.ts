import type { CommandMatch, Commands, Surface } from "../contracts/commands.ts";

/** The command that `words` start with, on the first of these surfaces that has it. */
export async function findCommand(
  commands: Commands,
  words: string[],
  surfaces: Surface[],
): Promise<CommandMatch | undefined> {
  for (const surface of surfaces) {
    const exists = (await commands.list(surface)).some(({ name }) => `${words.join(" ")} `.startsWith(`${name} `));
    if (exists) return commands.match(words, surface);
  }
  return undefined;
}
