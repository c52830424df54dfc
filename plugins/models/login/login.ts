import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import { HOST } from "#kernel/contracts/kernel";
import { modelFlagOf } from "#kernel/contracts/logins";
import { MODELS } from "#kernel/contracts/models";
import { CANCELLED } from "./choose.ts";
import { isModelFlagForChat, modelOf, refusedModel } from "./in-use.ts";
import { asLogin } from "./key-login.ts";
import { Methods } from "./methods.ts";
import type { KnownProviderStates } from "./provider-states.ts";
import { overrideWarning } from "./variables.ts";

export async function login(input: CommandInput, states: KnownProviderStates): Promise<CommandResult> {
  const { workspace } = input;
  const found = await (await Methods.of(workspace)).choose(input);
  if (!found) return CANCELLED;
  const { method, provider } = found;
  const session = await input.session();
  // In a shell, the session is only the folder's last thread, which the user may not mean.
  const isInChat = input.text !== undefined || (await workspace.get(HOST)).hostKind === "vscode";
  const chat = isInChat ? session : undefined;
  const refused = provider && refusedModel(session, provider);
  const ignoresModelFlag = chat && (await isModelFlagForChat(chat, provider, workspace));
  const keepsModel = provider && !modelFlagOf(input, { ignoresModelFlag });
  const modelId = keepsModel ? (refused ?? (await modelOf(chat, provider, workspace))) : undefined;

  const connection = await (
    await asLogin(await method.load(), workspace)
  ).connect(input, { provider, modelId, ignoresModelFlag });
  if (!connection) return CANCELLED;
  if (provider) states.forget(provider);
  const { model, overriddenBy, actions } = connection;
  const lines = [connection.text];
  if (overriddenBy) lines.push(await overrideWarning(overriddenBy, workspace));
  if (model) lines.push(...(await useModel(model, input)));
  else if (modelId) lines.push(`Your model is still ${provider}/${modelId}.`);
  const result = { text: lines.join("\n"), actions, json: { model: model ?? (modelId && `${provider}/${modelId}`) } };
  if (!refused || overriddenBy) return result;
  return isInChat
    ? { ...result, intent: { kind: "resume" } }
    : { ...result, actions: [{ label: "Continue the thread", command: ["continue"] }, ...(actions ?? [])] };
}

/** Returns what to tell the user. */
async function useModel(model: string, input: CommandInput): Promise<string[]> {
  const { workspace } = input;
  await (await workspace.get(MODELS)).saveDefault(model, workspace);
  (await input.session())?.choose({ model, pinnedModel: "" });
  const lines = [`Your model is now ${model}.`];
  const origin = workspace.settings.origin("model");
  if (origin === "environment") lines.push("SLEEPYCODE_MODEL is set, and overrides this choice in new threads.");
  if (origin === "workspace")
    lines.push("This folder's settings also set a model, which overrides this choice in new threads.");
  return lines;
}
