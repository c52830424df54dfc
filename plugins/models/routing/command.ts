import { columns, inject, injectable, SleepyError } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import { MODELS, type Models } from "#kernel/contracts/models";

@injectable()
export class RouteCommand {
  constructor(@inject(MODELS) private readonly models: Models) {}

  async run(input: CommandInput): Promise<CommandResult> {
    const { workspace } = input;
    const word = input.args[0]?.toLowerCase();
    if (word && word !== "on" && word !== "off")
      throw new SleepyError({
        code: "usage.route",
        problem: `"${word}" is neither on nor off.`,
        next: 'Pass "on" or "off".',
      });
    const session = await input.session();
    if (word) {
      await workspace.saveSetting("routing", word === "on");
      session?.choose({ routing: word === "on" });
    }
    const routing = Boolean(session ? session.setting("routing") : workspace.settings.get("routing"));
    const { info, name } = await this.models.open(session?.setting("model") as string | undefined);
    const tiers = await this.models.tiers(info.provider);
    const active = routing && Object.values(tiers).includes(info.id);
    const state = active
      ? "Routing is on."
      : routing
        ? `Routing is on, but ${name} is not in any tier, so every request goes to it. Define the tiers with the "tiers" setting.`
        : `Routing is off: every request goes to ${name}.`;
    const rows = Object.entries(tiers).map(([tier, id]) => [tier, `${info.provider}/${id}`]);
    return { text: [state, columns(rows)].filter(Boolean).join("\n"), json: { routing, active, tiers } };
  }
}
