import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fold, SleepyError, TRUST_ACTION } from "#kernel/api";
import { type CommandInput, type CommandResult, isDismissed } from "#kernel/contracts/commands";
import type { McpEntry } from "#kernel/contracts/mcp";
import type { Action } from "#kernel/contracts/problems";
import { SECRETS } from "#kernel/contracts/secrets";
import { ownFile, saveServer, writtenEntry } from "./config-edits.ts";
import { findingSecrets } from "./hidden.ts";
import { askForInputs } from "./login.ts";
import { loginAction } from "./needs-login.ts";
import { PRESETS } from "./presets.ts";
import type { Servers } from "./servers.ts";
import { inputIds, storeInput } from "./variables.ts";
import { SECRET_NAME, withhold } from "./withhold.ts";

const HELP: Action = { label: "Show help", command: ["help", "mcp", "add"] };

function refuse(problem: string, next?: string, action = HELP): never {
  throw new SleepyError({ code: "usage.mcp-add", problem, next, actions: [action] });
}

/** A name with no value gets a placeholder, and is asked for. */
function pairsOf(
  typed: CommandInput["options"][string],
  preset: Record<string, string> | undefined,
): Record<string, string> | undefined {
  if (!Array.isArray(typed)) return preset;
  const given = Object.fromEntries<string>(
    typed.map((pair) => {
      const [, name = "", value] = /^([^=:]*)(?:[=:]\s*(.*))?$/s.exec(pair) ?? [];
      return [name, value === undefined || (!value && SECRET_NAME.test(name)) ? `\${input:${name}}` : value];
    }),
  );
  const kept = Object.entries(preset ?? {}).filter(([name]) => !Object.keys(given).map(fold).includes(fold(name)));
  return { ...Object.fromEntries(kept), ...given };
}

/** Quotes group words, as in a shell. A backslash is text, for Windows' paths. */
function wordsOf(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

async function entryOf(
  name: string,
  { args, options, dialogs, workspace }: CommandInput,
): Promise<McpEntry | undefined> {
  const words = args.slice(1);
  const url = typeof options.url === "string" ? options.url : undefined;
  const preset = PRESETS.get(name.toLowerCase());
  if (preset && name.toLowerCase() === "postgres" && words.length === 1 && /^postgres(ql)?:/i.test(words[0] ?? ""))
    return preset(words[0]);
  const takesPath = ["sqlite", "filesystem"].includes(name.toLowerCase());
  if (preset && words.length <= Number(takesPath) && (!url || preset().url)) {
    const path = words[0] ?? (name.toLowerCase() === "sqlite" ? await dialogs.input("The database file") : undefined);
    if (name.toLowerCase() === "sqlite" && isDismissed(path, dialogs)) return undefined;
    if (!path && name.toLowerCase() === "sqlite")
      refuse("The sqlite server needs a database file.", "Pass the file's path after the server's name.");
    return { ...preset(path && resolve(workspace.root, path)), ...(url && { url }) };
  }
  if (url && words.length) refuse("Pass a command or --url, not both.");
  if (url) return { url };
  const typed = words.length > 1 ? "" : (words[0] ?? (await dialogs.input("The server's command or URL")));
  if (isDismissed(typed, dialogs)) return undefined;
  const line = (typed ?? "").trim();
  // One quoted word is a whole command line, unless it is a program with a space in its path.
  const split = existsSync(resolve(workspace.root, line)) ? [line] : wordsOf(line);
  const all = words.length > 1 ? words : split;
  // As in a shell, NAME=VALUE before the program sets a variable.
  const start = all.findIndex((word) => !/^[A-Za-z_]\w*=/.test(word));
  const [first, ...rest] = start < 0 ? [] : all.slice(start);
  if (!first) refuse(`"${name}" needs a command or --url. The presets are ${[...PRESETS.keys()].join(", ")}.`);
  if (!/^https?:\/\//i.test(first))
    return { command: first, args: rest, env: start ? pairsOf(all.slice(0, start), undefined) : undefined };
  if (start)
    refuse("A server with a URL cannot have environment variables.", 'Pass a token with --header "Authorization: …".');
  return { url: first };
}

export async function add(servers: Servers, input: CommandInput): Promise<CommandResult> {
  const { args, options, dialogs, workspace } = input;
  const name = args[0] ?? (await dialogs.input(`A name for the server, or one of ${[...PRESETS.keys()].join(", ")}`));
  if (isDismissed(name, dialogs)) return {};
  if (!name) refuse("The server needs a name.");
  const path = ownFile(options.user ? "user" : "workspace", servers);
  if (await writtenEntry(path, name))
    refuse(`${path} already has "${name}".`, "Remove that server first.", {
      label: `Remove ${name}`,
      command: ["mcp", "remove", name],
    });

  const given = await entryOf(name, input);
  if (!given) return {};
  if (/^https?:\/\/[^/]*@/i.test(given.url ?? ""))
    refuse("The URL cannot contain a user name and password.", 'Pass them with --header "Authorization: Basic …".');
  const whole = { ...given, env: pairsOf(options.env, given.env), headers: pairsOf(options.header, given.headers) };
  const { entry, secrets: withheld } = await findingSecrets(workspace, (finds) => withhold(whole, finds), {
    scan: true,
  });
  const definition = { server: { ...entry, name }, path };
  const needed = inputIds(definition.server).filter((id) => !withheld.has(id));
  const typed = await askForInputs(definition.server, needed, servers, dialogs);
  if (!typed) return {};
  const missing = needed.filter((id) => !typed.has(id));
  for (const [id, value] of [...withheld, ...typed])
    await storeInput(await workspace.get(SECRETS), definition, id, value);
  await saveServer(workspace, path, name, entry);

  const isLoaded = (await servers.list()).items.some((item) => item.name === name);
  const [next, action]: [string, Action] = !isLoaded
    ? [" The file contains servers that you have not trusted. Review the file, then trust it.", TRUST_ACTION]
    : missing.length
      ? [` Sign in to set ${missing.join(" and ")}.`, loginAction(name)]
      : ["", { label: "Check the connection", command: ["mcp", "list", name] }];
  const stored = withheld.size ? ` Saved in the credential store: ${[...withheld.keys()].join(", ")}.` : "";
  return { text: `Added "${name}" to ${path}.${stored}${next}`, json: { name, path, missing }, actions: [action] };
}
