import { type Signal, signal } from "@preact/signals";
import { onMessage, store, stored } from "./page-host.ts";

/** The place in the page, such as `["mcp", "github"]`. */
export const route: Signal<string[]> = signal(stored<string[]>("route") ?? []);

/** Where the user was in each place that they have left, so that Back returns to the same row. */
const left = new Map<string, { top: number; label: string | null | undefined }>();
/** The new place may have to load before it can be scrolled or focused. */
const SETTLE_FRAMES = 30;

const heading = (): HTMLElement | undefined =>
  [...document.querySelectorAll<HTMLElement>(".page-header :is(h1, h2)")].at(-1);

function arrive(key: string, frames: number): void {
  if (key !== JSON.stringify(route.value) || document.activeElement !== document.body) return;
  const { top = 0, label } = left.get(key) ?? {};
  const opener = [...document.querySelectorAll<HTMLElement>(".card-title")].find((each) => each.textContent === label);
  const target = opener ?? (frames && label ? undefined : heading());
  if (!target && frames) return void requestAnimationFrame(() => arrive(key, frames - 1));
  target?.focus({ preventScroll: true });
  if (opener) scrollTo(0, top);
}

/** The control that had the focus may be gone, and the keyboard must not start again from nowhere. */
export function keepFocus(): void {
  if (document.hasFocus() && document.activeElement === document.body) heading()?.focus({ preventScroll: true });
}

export function navigate(...place: string[]): void {
  const label = document.activeElement?.closest(".card-title")?.textContent;
  left.set(JSON.stringify(route.value), { top: scrollY, label });
  route.value = place;
  store("route", place);
  scrollTo(0, 0);
  requestAnimationFrame(() => document.hasFocus() && arrive(JSON.stringify(place), SETTLE_FRAMES));
}

onMessage("navigate", (message) => navigate(...message.route));
