// The mistakes in an entry that a form reports, each beside its key.
import { invalidValues } from "#kernel/api";
import type { McpServer } from "#kernel/contracts/mcp";
import { serverSchema } from "./definitions.ts";
import { HIDDEN } from "./hidden.ts";
import type { Servers } from "./servers.ts";

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

function urlMistake(url: string): string | undefined {
  if (/^https?:\/\/[^/]*@/i.test(url))
    return "The URL cannot contain a user name and password. Send them in an Authorization header.";
  // A variable may stand for any part of it.
  const isAddress = url.startsWith("${") || (/^https?:\/\//i.test(url) && (url.includes("${") || URL.canParse(url)));
  return isAddress ? undefined : "Enter a URL that starts with https:// or http://.";
}

function mistakesIn(server: McpServer): Record<string, string | undefined> {
  const { name, command, url, env = {}, headers = {} } = server;
  const variable = Object.keys(env).find((each) => !/^[^=\s]+$/.test(each));
  const header = Object.keys(headers).find((each) => !HEADER_NAME.test(each));
  const stale = Object.entries(server).filter(([, value]) => JSON.stringify(value ?? "").match(HIDDEN));
  return {
    name: name ? undefined : "Enter a name for the server.",
    command: !command === !url ? "Enter either a command or a URL." : undefined,
    url: url ? urlMistake(url) : command ? undefined : "Enter either a command or a URL.",
    env: variable === undefined ? undefined : "A variable needs a name, without spaces or =.",
    headers: header === undefined ? undefined : "A header needs a name, without spaces or a colon.",
    ...Object.fromEntries(
      stale.map(([key]) => [key, "A hidden value is no longer in the file. Enter the value again."]),
    ),
  };
}

/** `more` has the mistakes that the caller has found. */
export async function checkEntry(
  server: McpServer,
  { host, workspace }: Servers,
  more: Record<string, string> = {},
): Promise<void> {
  const violations = await host.validate(serverSchema(workspace), server);
  const ofKeys = violations.flatMap(({ at: [key], message }) =>
    key && key !== "name" ? [[key, message] as const] : [],
  );
  const found = ofKeys.length ? ofKeys : Object.entries(mistakesIn(server));
  const fields = {
    ...Object.fromEntries(found.flatMap(([key, message]) => (message ? [[key, message]] : []))),
    ...more,
  };
  if (Object.keys(fields).length) throw invalidValues(fields);
}
