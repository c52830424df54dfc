import type { ShownAction } from "#kernel/contracts/editor";
import type { PageAct, PageRead } from "#kernel/contracts/pages";
import { PROVIDER_STATES, type ProviderOffer, type ProviderStatus } from "#kernel/contracts/provider-states";

export type ProviderView = Omit<ProviderStatus, "actions"> & { actions: ShownAction[] };

const viewOf = (status: ProviderStatus, { client }: PageRead): ProviderView => ({
  ...status,
  actions: client.shownActions(status),
});

export async function providers(
  _: undefined,
  call: PageRead,
): Promise<{ items: ProviderView[]; offers: ProviderOffer[] }> {
  const { providers: statuses, offers } = await (await call.workspace.get(PROVIDER_STATES)).list();
  return { items: statuses.map((status) => viewOf(status, call)), offers };
}

/** Each provider is read by itself, so that a slow server delays no other. A new `since` drops the old key's answer. */
export async function checkedProvider(
  { name }: Pick<ProviderStatus, "name" | "since">,
  call: PageRead,
): Promise<ProviderView | undefined> {
  const status = await (await call.workspace.get(PROVIDER_STATES)).check(name);
  return status && viewOf(status, call);
}

export async function checkProvider(name: string, { workspace }: PageAct): Promise<void> {
  await (await workspace.get(PROVIDER_STATES)).check(name, { fresh: true });
}

export async function connect(name: string, { command, notify }: PageAct): Promise<void> {
  const { text, actions = [], intent, exitCode } = await command(["login", name]);
  // A thread that stopped because of the old key can go on.
  const resume = intent ? [{ label: "Continue the thread", command: ["continue"] }] : [];
  if (text && !exitCode) notify(text, [...resume, ...actions]);
}

export async function disconnect(name: string, { workspace, dialogs, perform }: PageAct): Promise<void> {
  const status = (await (await workspace.get(PROVIDER_STATES)).list()).providers.find((each) => each.name === name);
  if (!status?.canDisconnect) return;
  const stays = status.keyPlace ? ` SleepyCode cannot remove ${status.keyPlace}.` : "";
  const detail = `This removes the key, sign-in or address that you saved for it.${stays}`;
  if (await dialogs.confirm(`Disconnect ${status.title}?`, detail)) await perform(["logout", name]);
}

export async function chooseModel(_: undefined, { command }: PageAct): Promise<void> {
  await command(["model", "--default"]);
}
