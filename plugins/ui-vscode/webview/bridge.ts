import type { Intent } from "#kernel/contracts/sessions";
import type { FromPage } from "../protocol.ts";

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

const extension = acquireVsCodeApi();

export function post(message: FromPage): void {
  extension.postMessage(message);
}

export function send(intent: Intent): void {
  post({ type: "intent", intent });
}
