import type { Token } from "./tokens.ts";

export interface Notifier {
  /** Shows one of the system's own notifications. Returns the reason if it could not, and never throws. */
  notify(title: string, body: string): Promise<string | undefined>;
}

export const NOTIFIER: Token<Notifier> = "notifier";
