import type { Intent } from "#kernel/contracts/sessions";
import type { FromPage, Queries } from "#kernel/contracts/chat";

declare const pageHost: { postMessage(message: FromPage): void; setState(state: object): void };

const asked = new Map<number, (value: unknown) => void>();
let queries = 0;

export function post(message: FromPage): void {
  pageHost.postMessage(message);
}

export function send(intent: Intent): void {
  post({ type: "intent", intent });
}

/** Undefined if it fails, which the extension reports by itself. */
export function query<Name extends keyof Queries>(
  name: Name,
  input: Parameters<Queries[Name]>[0],
): Promise<Awaited<ReturnType<Queries[Name]>> | undefined> {
  return new Promise((resolve) => {
    asked.set(++queries, resolve as (value: unknown) => void);
    post({ type: "query", id: queries, name, input });
  });
}

export function settleQuery(id: number, value: unknown): void {
  asked.get(id)?.(value);
  asked.delete(id);
}

/** What VS Code hands back when it restores an editor tab. */
export function rememberThread(threadId: string, place?: string): void {
  pageHost.setState({ threadId, place });
}
