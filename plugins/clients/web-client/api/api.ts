import { dataUrlOf, eventsBefore } from "#kernel/contracts/chat-view";
import type { Host } from "#kernel/contracts/kernel";
import type { RunList } from "#kernel/contracts/run-list";
import { notFound } from "../server/http.ts";
import type { Stream } from "../server/streams.ts";
import { Inbox } from "./inbox.ts";
import { Intents } from "./intents.ts";
import { OpenThreads } from "./open-threads.ts";
import { feedRuns } from "./run-feed.ts";
import { feedThread } from "./thread-feed.ts";

export interface ApiRequest {
  query: URLSearchParams;
  body: Record<string, unknown>;
  /** Answers with a stream, in place of the route's result. */
  startStream(): Stream;
}

type Route = (id: string, request: ApiRequest) => Promise<unknown>;

const RUN_ID = /(?<=^\w+ \/api\/runs\/)\w[\w-]{0,199}(?=\/)/;

const seqIn = (query: URLSearchParams, name: string): number | undefined => Number(query.get(name)) || undefined;

/** All that a token allows. */
export class Api {
  private readonly routes: Map<string, Route>;

  constructor(host: Host, runs: RunList) {
    const [threads, inbox] = [new OpenThreads(runs), new Inbox(host, runs)];
    const intents = new Intents(threads);
    const routes: Record<string, Route> = {
      "GET /api/runs": async () => ({ items: await runs.list(), problems: [] }),
      "GET /api/events": (_, request) => feedRuns(runs, request.startStream()),
      "GET /api/runs/ID/events": (id, request) =>
        threads.use(id, (open) => feedThread(open, request.startStream(), seqIn(request.query, "anchor"))),
      "GET /api/runs/ID/earlier": (id, { query }) =>
        threads.use(id, async ({ session }) => eventsBefore(session.thread.activeEvents, seqIn(query, "before"))),
      "GET /api/runs/ID/image": (id, { query }) =>
        threads.use(id, async ({ session }) => {
          const [blob, mediaType] = [query.get("blob") ?? "", query.get("mediaType") ?? ""];
          return { url: await dataUrlOf(session.thread, { blob, mediaType }) };
        }),
      "POST /api/runs/ID/intents": (id, { body }) => intents.send(id, body),
      "POST /api/runs/ID/dismiss": (id) => runs.dismiss(id),
      "GET /api/runs/ID/task": (id) => inbox.read(id),
      "POST /api/runs/ID/merge": (id, { body }) => inbox.merge(id, body.commit),
      "POST /api/runs/ID/discard": (id) => inbox.discard(id),
    };
    this.routes = new Map(Object.entries(routes));
  }

  /** `line` is the method and the path. */
  answer(line: string, request: ApiRequest): Promise<unknown> {
    const route = this.routes.get(line.replace(RUN_ID, "ID"));
    if (!route) throw notFound();
    return route(RUN_ID.exec(line)?.[0] ?? "", request);
  }
}
