import { inject, injectable, recordOf } from "#kernel/api";
import { WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import { isSecondary, LOGINS } from "#kernel/contracts/logins";
import { MODELS, type ProviderSource, PROVIDERS, type RequestOutcome } from "#kernel/contracts/models";
import type { ProviderOffer, ProviderStates, ProviderStatus } from "#kernel/contracts/provider-states";
import { savedConnections } from "./connections.ts";
import { choiceOf } from "./methods.ts";
import { type Setup, setupOf } from "./provider-setup.ts";

const CHECK_MS = 15_000;
const RECENT_MS = 10 * 60_000;
const OPEN_LIST = "The server answers, but it does not test the key for free. Your next message will test it.";

type Finding = Pick<ProviderStatus, "state" | "at" | "detail" | "actions">;

/** What is known about one key at one address. */
interface Knowledge {
  fingerprint: string;
  /** Earlier requests were made with another key or address. */
  since: number;
  checked?: Finding;
  checking?: Promise<void>;
}

function findingOf({ at, error }: RequestOutcome, uses: Setup["uses"]): Finding {
  if (!error) return { state: "working", at };
  const { code, problem: detail, details, actions } = error;
  if (code === "model.auth") return { state: uses === "sign-in" ? "expired" : "rejected", at, detail };
  if (code === "model.outage" && !details?.status) return { state: "unreachable", at, detail };
  return { state: "failing", at, detail, actions };
}

@injectable()
export class KnownProviderStates implements ProviderStates {
  private readonly knowledge = new Map<string, Knowledge>();

  constructor(@inject(WORKSPACE) private readonly workspace: Workspace) {}

  async list(): ReturnType<ProviderStates["list"]> {
    const sources = await (await this.workspace.get(MODELS)).sources();
    const saved = await this.saved();
    const providers = (await Promise.all(sources.map((source) => this.statusOf(source, saved)))).flatMap(
      (each) => each ?? [],
    );
    return { providers, offers: await this.offers(sources, providers) };
  }

  async check(name: string, { fresh = false } = {}): Promise<ProviderStatus | undefined> {
    const source = (await (await this.workspace.get(MODELS)).sources()).find((each) => each.name === name);
    const status = source && (await this.statusOf(source, await this.saved()));
    const known = this.knowledge.get(name);
    if (!source || !status?.canCheck || !known) return status;
    const isRecent = Date.now() - (known.checked?.at ?? 0) < RECENT_MS;
    if (!fresh && (isRecent || status.uses === "cloud")) return status;
    await (known.checking ??= this.test(source, status.uses).then((checked) => {
      known.checked = checked;
      known.checking = undefined;
    }));
    return this.statusOf(source, await this.saved());
  }

  /** What was found so far was for another key. */
  forget(name: string): void {
    this.knowledge.set(name, { fingerprint: "", since: Date.now() });
  }

  /** A store that cannot be read shows as the failure of each provider. */
  private async saved(): Promise<Set<string>> {
    return new Set((await savedConnections(this.workspace).catch(() => undefined))?.keys());
  }

  private async test(source: ProviderSource, uses: Setup["uses"]): Promise<Finding> {
    const signal = AbortSignal.timeout(CHECK_MS);
    try {
      const isProven = await (await source.load()).check?.(signal);
      return isProven
        ? { state: "working", at: Date.now() }
        : { state: "unchecked", at: Date.now(), detail: OPEN_LIST };
    } catch (error) {
      if (signal.aborted) return { state: "unreachable", at: Date.now(), detail: "The server did not answer in time." };
      return findingOf({ at: Date.now(), error: recordOf(error) }, uses);
    }
  }

  private async statusOf(source: ProviderSource, saved: Set<string>): Promise<ProviderStatus | undefined> {
    const { name, plugin } = source;
    const logins = await this.workspace.contributions(LOGINS);
    const common = {
      name,
      title: logins.find((login) => login.name === name)?.data.title ?? name,
      canConnect: logins.some((login) => login.plugin === plugin && !login.data.endpoint),
      canDisconnect: saved.has(name),
    };
    try {
      const provider = await source.load();
      if (!(await provider.isConnected())) {
        this.forget(name);
        return undefined;
      }
      const { fingerprint, label = common.title, ...setup } = await setupOf(source, this.workspace);
      const finding = await this.latestFinding(name, fingerprint, setup.uses);
      const since = this.knowledge.get(name)?.since || undefined;
      return { ...common, ...setup, ...finding, since, title: label, canCheck: provider.check !== undefined };
    } catch (error) {
      const { problem: detail, actions } = recordOf(error);
      return { ...common, state: "failing", detail, actions, uses: "nothing", canCheck: false };
    }
  }

  private async latestFinding(name: string, fingerprint: string, uses: Setup["uses"]): Promise<Finding> {
    const outcome = (await this.workspace.get(MODELS)).lastRequest(name);
    let known = this.knowledge.get(name);
    if (known?.fingerprint !== fingerprint)
      this.knowledge.set(name, (known = { fingerprint, since: known ? Date.now() : 0 }));
    const { checked, since } = known;
    if (!outcome || outcome.at < since) return checked ?? { state: "unchecked" };
    const requested = findingOf(outcome, uses);
    if (!checked || outcome.at >= (checked.at ?? 0)) return requested;
    // A free check cannot test the credit, and some cannot test the key.
    const tellsLess =
      checked.state === "working"
        ? outcome.error?.code === "model.no-credit"
        : checked.state === "unchecked" && requested.state !== "unreachable";
    return tellsLess ? requested : checked;
  }

  private async offers(sources: ProviderSource[], providers: ProviderStatus[]): Promise<ProviderOffer[]> {
    const { workspace } = this;
    const isSetUp = (name: string): boolean => providers.some((provider) => provider.name === name);
    // A plugin that connects any number of servers is offered again and again.
    const done = (await workspace.contributions(PROVIDERS)).filter(({ name, data }) => !data.namedBy && isSetUp(name));
    const logins = (await workspace.contributions(LOGINS)).filter(
      ({ name, plugin }) => !isSetUp(name) && !done.some((provider) => provider.plugin === plugin),
    );
    return Promise.all(
      logins.map(async ({ name, data }) => {
        const why = await (await sources.find((source) => source.name === name)?.load())?.whyNotConnected?.();
        return {
          name,
          title: data.title,
          description: why ?? choiceOf(data).description,
          isSecondary: isSecondary(data),
        };
      }),
    );
  }
}
