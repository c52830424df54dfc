import type { FromPage, ToPage } from "#kernel/contracts/pages";

/** All that a page needs from the document that loads it. Messages for the page arrive as `message` events. */
declare const pageHost: {
  postMessage(message: FromPage): void;
  getState(): Record<string, unknown> | undefined;
  setState(state: Record<string, unknown>): void;
};

export const post = (message: FromPage): void => pageHost.postMessage(message);

export function onMessage<Type extends ToPage["type"]>(
  type: Type,
  listener: (message: Extract<ToPage, { type: Type }>) => void,
): void {
  addEventListener("message", ({ data, origin }: MessageEvent<Extract<ToPage, { type: Type }>>) => {
    if (origin === location.origin && data.type === type) listener(data);
  });
}

/** Kept across a reload, on disk. It must contain no secret. */
export const stored = <Value>(key: string): Value | undefined => pageHost.getState()?.[key] as Value | undefined;
export const store = (key: string, value: unknown): void => pageHost.setState({ ...pageHost.getState(), [key]: value });
