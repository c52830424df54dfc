import { fromParts, inject, injectable, SleepyError } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import { MODELS, type Models } from "#kernel/contracts/models";
import { names } from "./names.ts";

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
    const setting = (key: string): unknown => (session ? session.setting(key) : workspace.settings.get(key));
    if (word === "on" && setting("pinnedModel")) {
      await workspace.saveSetting("pinnedModel", undefined);
      session?.choose({ pinnedModel: "" });
    }
    const routing = Boolean(setting("routing"));
    const model = await this.models.openInSession(session);
    const { info, name } = model;
    const tiers = await this.models.tiers(info.provider);
    const [isPinned, tier] = [names(setting("pinnedModel"), model), await this.models.tierOf(info)];
    const active = routing && !isPinned && tier !== undefined;
    let state = "Routing is on.";
    if (!routing) state = `Routing is off: every request goes to ${name}.`;
    else if (!tier)
      state = `Routing is on, but ${name} is not in any tier, so every request goes to it. Define the tiers with the "tiers" setting.`;
    else if (isPinned) state = `You picked ${name}, so every request goes to it.`;
    const rows = Object.entries(tiers).map(([each, id]) => [each, `${info.provider}/${id}`]);
    return {
      ...fromParts(...(state ? [state] : []), ...(rows.length ? [{ rows }] : [])),
      json: { routing, active, tiers },
      actions: routing && tier && isPinned ? [{ label: "Let routing choose", command: ["route", "on"] }] : undefined,
    };
  }
}
