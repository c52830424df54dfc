// The token is kept in localStorage, which belongs to one host and port. A cookie would go to every port of the host,
// and so to a development server that the agent wrote. It would also be sent with requests that other sites start.
import { signal } from "@preact/signals";
import { store, stored } from "./storage.ts";

/** Takes the token out of the address bar and the history. A link with a wrong token must not replace a good one. */
function takeFromAddress(): void {
  const given = new URLSearchParams(location.search).get("token");
  if (given === null) return;
  history.replaceState(null, "", location.pathname + location.hash);
  if ("validToken" in document.documentElement.dataset) store("token", given);
}

takeFromAddress();

export const token = signal(stored<string>("token"));

/** Another tab may have been paired since this one got the token that the server has refused. */
export function forgetToken(refused: string | undefined): void {
  if (stored("token") === refused) store("token", undefined);
  token.value = stored("token");
}
