import { type Signal, signal } from "@preact/signals";
import type { ItemName, Offer } from "#kernel/contracts/marketplace-browser";
import { connect, type Connection } from "#ui/connect.ts";
import { navigate, route } from "#ui/route.ts";
import type { MarketplacePage } from "../index.ts";

export const { useRead, act }: Connection<MarketplacePage> = connect<MarketplacePage>();

/** It is not in the route, because the route is stored on disk and a source may contain a password. */
export const previewed: Signal<Offer | undefined> = signal(undefined);
// A preview does not survive a reload.
if (route.value[0] === "preview") route.value = [];

/** The list that the open item was chosen from. */
export const listRoute: Signal<string[]> = signal(["installed"]);

export function openOffer(offer: Offer): void {
  listRoute.value = route.value;
  previewed.value = offer;
  navigate("preview");
}

export function openItem({ kind, name }: ItemName): void {
  listRoute.value = route.value;
  navigate("item", kind, name);
}
