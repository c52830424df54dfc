import { columns, SleepyError } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import type { Models } from "#kernel/contracts/models";

export async function routeCommand(models: Models, input: CommandInput): Promise<CommandResult> {
  const { workspace } = input;
  const word = input.args[0]?.toLowerCase();
  if (word && word !== "on" && word !== "off")
    throw new SleepyError({
      code: "usage.route",
      problem: `"${word}" is neither on nor off.`,
      next: 'Use "route on" or "route off".',
    });
  const session = await input.session();
  if (word) {
    await workspace.saveSetting("routing", word === "on");
    session?.choose({ routing: word === "on" });
  }
  const routing = Boolean(session ? session.setting("routing") : workspace.settings.get("routing"));
  const { info, name } = await models.open(session?.setting("model") as string | undefined);
  const tiers = await models.tiers(info.provider);
  const active = routing && Object.values(tiers).includes(info.id);
  const state = active
    ? "Routing is on."
    : routing
      ? `Routing is on, but ${name} is in no tier, so every request goes to it. The "tiers" setting names them.`
      : `Routing is off: every request goes to ${name}.`;
  const rows = Object.entries(tiers).map(([tier, id]) => [tier, `${info.provider}/${id}`]);
  return { text: [state, columns(rows)].filter(Boolean).join("\n"), json: { routing, active, tiers } };
}
