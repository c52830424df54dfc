import { recordOf } from "#kernel/api";
import type { PickerContent, PickerItem } from "#kernel/contracts/chat";
import { type ModelInfo, MODELS } from "#kernel/contracts/models";
import { PRICES, type Prices, priceText } from "#kernel/contracts/prices";
import type { Chat } from "./chat.ts";

const LIST_SECONDS = 10;
const RETRY: PickerItem = { value: "\0retry", label: "Try again", icon: "refresh", opens: "model" };
const EFFORT: PickerItem = {
  value: "\0effort",
  label: "Reasoning effort…",
  icon: "lightbulb",
  opens: "reasoningEffort",
};
export const BY_NAME: PickerItem = { value: "\0name", label: "Enter a model's name…", icon: "edit" };
export const CONNECT: PickerItem = { value: "\0connect", label: "Connect a model…", icon: "plug" };

async function choiceOf(info: ModelInfo, prices: Prices | undefined): Promise<PickerItem> {
  const { provider, id, label = id } = info;
  const listing = (await prices?.of(info)) ?? info;
  const size = info.contextWindow ?? listing.contextWindow;
  const description = [size && `${size.toLocaleString("en-US")} tokens`, priceText(listing)].filter(Boolean).join("; ");
  return { value: `${provider}/${id}`, label, description, group: provider };
}

async function choicesOf({ workspace, session }: Chat, listed: ModelInfo[]): Promise<PickerItem[]> {
  const named = (name: unknown): ModelInfo | undefined =>
    listed.find(({ provider, id }) => name === id || name === `${provider}/${id}`);
  const prices = await workspace.find(PRICES);
  const choices = (await Promise.all(listed.map((info) => choiceOf(info, prices)))).sort(
    (a, b) => a.group?.localeCompare(b.group ?? "") || a.label.localeCompare(b.label),
  );
  const extra = [...new Set(workspace.settings.get("extraFreeModels").match(/[^\s,]+/g))]
    .filter((name) => !named(name))
    .map((name) => ({ value: name, label: name, group: "From your settings" }));
  const chosen = named(session.setting("model"));
  const current = chosen ? `${chosen.provider}/${chosen.id}` : session.setting("model");
  return [...choices, ...extra].map((choice) => ({ ...choice, isCurrent: choice.value === current }));
}

/** Calls `show` at once, and again as each provider answers or fails. */
export async function listModels(
  chat: Chat,
  show: (content: PickerContent) => void,
  closed: AbortSignal,
): Promise<void> {
  const models = await chat.workspace.get(MODELS);
  const connected = await models.connected();
  const waiting = new Set(connected);
  const problems = connected.length ? [] : ["No model is connected yet."];
  let listed: ModelInfo[] = [];
  const update = async (): Promise<void> => {
    const choices = await choicesOf(chat, listed);
    const effort = { ...EFFORT, description: chat.session.setting("reasoningEffort") as string | undefined };
    const fixes = connected.length ? [RETRY, CONNECT] : [CONNECT];
    show({
      title: "Choose a model",
      hasFilter: true,
      choices,
      problems: [...problems],
      waiting: waiting.size ? `Waiting for ${[...waiting].join(", ")}…` : undefined,
      actions: problems.length ? [...fixes, BY_NAME, effort] : [effort, BY_NAME, CONNECT],
    });
  };
  let shown = update();
  const settle = (provider: string, problem?: string): void => {
    waiting.delete(provider);
    if (problem) problems.push(problem);
    // In turn, so that an earlier list never replaces a later one.
    shown = shown.then(update).catch((error: unknown) => chat.fail(error));
  };
  const timeout = AbortSignal.timeout(LIST_SECONDS * 1000);
  const onFailure = (provider: string, error: unknown): void => {
    // Its next step is written for a thread. Here the actions are the next step.
    const { problem } = recordOf(error);
    settle(provider, timeout.aborted ? `${provider} did not answer in ${LIST_SECONDS} seconds.` : problem);
  };
  listed = await models.list(AbortSignal.any([closed, timeout]), onFailure, (provider, found) => {
    listed = [...listed, ...found];
    settle(provider);
  });
  waiting.clear();
  if (!listed.length && !problems.length) problems.push(`No models were listed by ${connected.join(", ")}.`);
  await shown.then(update);
}
