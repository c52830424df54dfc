import { messageOf, recordOf } from "#kernel/api";
import type { Host } from "#kernel/contracts/kernel";
import type { FromPage, PageAct, PageClient, PageConnection, PageFailure, ToPage } from "#kernel/contracts/pages";
import { actCall, readCall } from "./calls.ts";
import { PageChanges } from "./changes.ts";
import { pageDialogs, Questions } from "./dialogs.ts";
import { commonActs, findMethod, findPage } from "./find.ts";

type Call = Extract<FromPage, { type: "read" | "act" }>;

/** One load of the page. A reloaded page uses the same ids again, so it must not get the answers of the earlier load. */
interface Load {
  post(message: ToPage): void;
  calls: Map<number, { type: Call["type"]; stop: AbortController }>;
  questions: Questions;
}

export class Connection implements PageConnection {
  private load: Load | undefined;
  private firstRoute: string[] | undefined;
  private readonly changes: PageChanges;

  constructor(
    private readonly host: Host,
    private readonly name: string,
    private readonly client: PageClient,
  ) {
    this.changes = new PageChanges(name, client);
  }

  receive(message: FromPage): void {
    const { load } = this;
    if (message.type === "ready") this.begin();
    else if (message.type === "drafts") this.client.kept.drafts = message.drafts;
    else if (message.type === "cancel") load?.calls.get(message.id)?.stop.abort();
    else if (message.type === "answer") load?.questions.answer(message.question, message.value);
    else if (load) void this.answer(message, load);
  }

  navigate(route: string[]): void {
    if (this.load) this.load.post({ type: "navigate", route });
    else this.firstRoute = route;
  }

  refresh(): void {
    this.changes.tell();
  }

  dispose(): void {
    this.end();
    this.changes.dispose();
  }

  private begin(): void {
    this.end();
    const post = (message: ToPage): void => (this.load === load ? this.client.post(message) : undefined);
    const load: Load = (this.load = { post, calls: new Map(), questions: new Questions(post) });
    const { drafts } = this.client.kept;
    if (drafts) post({ type: "drafts", drafts });
    if (this.firstRoute) this.navigate(this.firstRoute);
    this.firstRoute = undefined;
  }

  private end(): void {
    const { load } = this;
    this.load = undefined;
    load?.questions.close();
    for (const { type, stop } of load?.calls.values() ?? []) if (type === "read") stop.abort();
  }

  private async answer(call: Call, load: Load): Promise<void> {
    const { id, type } = call;
    const stop = new AbortController();
    load.calls.set(id, { type, stop });
    try {
      load.post({ type: "result", id, value: await this.run(call, load, stop.signal) });
    } catch (error) {
      const failure = this.failureOf(error);
      load.post({
        type: "result",
        id,
        failure: stop.signal.aborted ? { ...failure, code: "page.cancelled" } : failure,
      });
    }
    load.calls.delete(id);
    if (type === "act") this.client.refresh();
  }

  private async run({ id, type, name, input }: Call, load: Load, signal: AbortSignal): Promise<unknown> {
    const { host, client } = this;
    const common = commonActs(client);
    if (type === "act" && Object.hasOwn(common, name)) return common[name as keyof typeof common](input as never);
    const workspace = await client.workspace();
    if (this.load) this.changes.follow(workspace);
    const page = await (await findPage(workspace, this.name)).load();
    const base = { host, workspace, client, signal };
    if (type === "read") return findMethod(page.reads, name)(input as never, readCall(base));
    const notify: PageAct["notify"] = (text, actions) =>
      load.post({ type: "notice", notice: { text, actions: client.shownActions({ actions }) } });
    const dialogs = pageDialogs(load.questions, signal, {
      inform: (text) => load.post({ type: "notice", notice: { text, actions: [] }, isNeutral: true }),
      progress: (text) => load.post({ type: "progress", id, text }),
      openUrl: (url) => common.openUrl(url),
    });
    return findMethod(page.acts, name)(input as never, actCall(base, dialogs, notify));
  }

  private failureOf(error: unknown): PageFailure {
    const record = recordOf(error);
    const fields = record.details?.fields as PageFailure["fields"];
    return { code: record.code, text: messageOf(error), actions: this.client.shownActions(record), fields };
  }
}
