import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import { LOGINS } from "#kernel/contracts/logins";
import { CANCELLED, choose } from "./choose.ts";
import { asLogin } from "./key-login.ts";

export async function login(input: CommandInput): Promise<CommandResult> {
  const { workspace } = input;
  const methods = await workspace.contributions(LOGINS);
  const choices = methods.map(({ name, data }) => ({ value: name, label: data.title, description: data.description }));
  const chosen = await choose("login", "How do you want to connect a model?", choices, input);
  const method = await methods.find(({ name }) => name === chosen)?.load();
  const connection = method && (await (await asLogin(method, workspace)).connect(input));
  if (!connection) return CANCELLED;
  const { model } = connection;
  const lines = [connection.text];
  if (model) {
    await workspace.saveSetting("model", model);
    lines.push(`Your model is now ${model}.`);
    const origin = workspace.settings.origin("model");
    if (origin === "environment") lines.push("SLEEPYCODE_MODEL is set, and overrides this choice in new threads.");
    if (origin === "workspace")
      lines.push("This folder's settings also set a model, which overrides this choice in new threads.");
    (await input.session())?.choose({ model });
  }
  return { text: lines.join("\n"), json: { model } };
}
