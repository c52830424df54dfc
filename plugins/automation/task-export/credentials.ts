import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { messageOf } from "#kernel/api";
import type { CommandInput } from "#kernel/contracts/commands";
import { HOST, type Workspace } from "#kernel/contracts/kernel";
import { MODELS, PROVIDERS } from "#kernel/contracts/models";
import { SECRETS } from "#kernel/contracts/secrets";
import type { Launch } from "./launch.ts";

interface Credentials {
  model?: string;
  problem?: string;
  /** The names of the keys that can be read, never their values. */
  keys: string[];
}

/** What every service manager gives a user's process, and a keychain needs. */
const SESSION = [
  "HOME",
  "USERPROFILE",
  "SystemRoot",
  "APPDATA",
  "LOCALAPPDATA",
  "USER",
  "XDG_RUNTIME_DIR",
  "DBUS_SESSION_BUS_ADDRESS",
];
const TIMEOUT_MS = 60_000;

export async function credentialsHere(workspace: Workspace): Promise<Credentials> {
  const secrets = await workspace.get(SECRETS);
  const keys: string[] = [];
  for (const name of secrets.keyVariables()) if (await secrets.get(name)) keys.push(name);
  try {
    const { name, info } = await (await workspace.get(MODELS)).open();
    const provider = await (
      await workspace.contributions(PROVIDERS)
    )
      .find((each) => each.name === info.provider)
      ?.load();
    return (await provider?.isConnected()) === false
      ? { keys, problem: `${info.provider} is not connected.` }
      : { keys, model: name };
  } catch (error) {
    return { keys, problem: messageOf(error) };
  }
}

/** Starts the CLI as the service would, and names what it lacks. */
export async function whatNightLacks(
  { program: [program = "", ...args], env }: Launch,
  { workspace }: CommandInput,
): Promise<string[]> {
  const host = await workspace.get(HOST);
  const options = {
    env: { ...Object.fromEntries(SESSION.map((name) => [name, host.env[name]])), ...env },
    timeout: TIMEOUT_MS,
    windowsHide: true,
  };
  const { stdout } = await promisify(execFile)(
    program,
    [...args, "tasks", "credentials", "--json", "--dir", workspace.root],
    options,
  );
  const night = JSON.parse(stdout) as Credentials;
  const lost = (await credentialsHere(workspace)).keys.filter((name) => !night.keys.includes(name));
  const remedy =
    host.hostKind === "vscode"
      ? "Share the editor's keys with the terminal (/share-keys)."
      : 'Store it with "sleepycode login".';
  return [
    ...(night.problem ? [`Warning: in the background there is no model. ${night.problem}`] : []),
    ...lost.map((name) => `Warning: ${name} cannot be read in the background. ${remedy}`),
  ];
}
