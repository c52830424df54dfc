import { inject, injectable, type PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { TERMINAL, type TerminalFrontEnd } from "#kernel/contracts/front-ends";
import { HOST, type Host } from "#kernel/contracts/kernel";
import { runTerminal } from "./dispatch.ts";

@injectable()
class Terminal implements TerminalFrontEnd {
  constructor(@inject(HOST) private readonly host: Host) {}

  run(argv: string[]): Promise<number> {
    return runTerminal(this.host, argv);
  }
}

export function activate(context: PluginContext): void {
  context.provide(TERMINAL, context.create(Terminal));
  for (const name of ["exit", "quit"]) context.bind(COMMAND_LIST, name, async () => ({ exit: true }));
  context.bind(COMMAND_LIST, "keys", async () => ({ text: (await import("./repl/keys.ts")).KEYS }));
  context.bind(COMMAND_LIST, "completion", async (input) => (await import("./shell-completion.ts")).completion(input));
}
