import { actionsOf, fromParts, inject, injectable } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import type { Scope } from "#kernel/contracts/kernel";
import { MODELS, type Models, PROVIDERS } from "#kernel/contracts/models";
import { PRICES, priceText } from "#kernel/contracts/prices";
import { connectedModels, count, type Listed, withListing } from "./listing.ts";

@injectable()
export class ModelList {
  constructor(@inject(MODELS) private readonly models: Models) {}

  async show(input: CommandInput): Promise<CommandResult> {
    const words = input.args.flatMap((word) => word.toLowerCase().split(/\s+/));
    const matches = ({ name, label = "" }: Listed): boolean =>
      words.every((word) => `${name} ${label}`.toLowerCase().includes(word));
    const { items: all, problems } = await connectedModels(this.models, input);
    const reached = [...all.map(({ provider }) => provider), ...problems.map(({ path }) => path)];
    const others = words.length ? await notConnected(reached, input.workspace) : [];
    const items = [...all, ...others].filter(matches).map((item) => ({ ...item, connected: all.includes(item) }));
    const rows = items.map((item) => [
      item.name,
      item.contextWindow ? count(item.contextWindow) : "unknown",
      priceText(item),
      item.connected ? "" : "not connected",
    ]);
    const none = words.length
      ? `No model matches "${words.join(" ")}".`
      : "No model is connected. Connect one, or set OPENAI_BASE_URL.";
    const table = rows.length
      ? { headings: ["Model", "Window", "USD per million tokens"], rows }
      : problems.length
        ? ""
        : none;
    return {
      ...fromParts(...[table, ...problems.map(({ path, message }) => `${path}: ${message}`)].filter(Boolean)),
      json: { items, problems },
      actions:
        rows.length || problems.length || words.length
          ? actionsOf(...problems)
          : [{ label: "Connect a model", command: ["login"] }],
      exitCode: problems.length && !all.length ? 1 : 0,
    };
  }
}

/** A search also shows what the other providers would cost. */
async function notConnected(reached: string[], scope: Scope): Promise<Listed[]> {
  const prices = await scope.find(PRICES);
  const providers = (await scope.contributions(PROVIDERS)).filter(({ name }) => !reached.includes(name));
  const listed = await Promise.all(providers.map(async ({ name }) => (await prices?.listed(name)) ?? []));
  return Promise.all(listed.flat().map((info) => withListing({ ...info, price: undefined }, scope)));
}
