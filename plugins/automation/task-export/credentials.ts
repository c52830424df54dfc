import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { actionsOf, inject, injectable, messageOf, recordOf } from "#kernel/api";
import type { CommandResult } from "#kernel/contracts/commands";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import { MODELS, PROVIDERS } from "#kernel/contracts/models";
import type { Action } from "#kernel/contracts/problems";
import { SECRETS, type Secrets } from "#kernel/contracts/secrets";
import type { Launch } from "./launch.ts";

interface Credentials {
  model?: string;
  problem?: string;
  actions?: Action[];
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

/** Finds out which model and keys a task would have. */
@injectable()
export class CredentialCheck {
  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
    @inject(SECRETS) private readonly secrets: Secrets,
  ) {}

  async report(): Promise<CommandResult> {
    const found = await this.inThisProcess();
    return {
      text: [found.problem ?? `Model: ${found.model}`, `Keys: ${found.keys.join(", ") || "none"}`].join("\n"),
      json: found,
      actions: found.actions,
    };
  }

  /** Starts the CLI as the service would, and reports what is missing there. */
  async checkBackground({
    program: [program = "", ...args],
    env,
  }: Launch): Promise<{ warnings: string[]; actions: Action[] }> {
    const { host } = this;
    const options = {
      env: { ...Object.fromEntries(SESSION.map((name) => [name, host.env[name]])), ...env },
      timeout: TIMEOUT_MS,
      windowsHide: true,
    };
    const query = [...args, "tasks", "credentials", "--json", "--dir", this.workspace.root];
    const background = JSON.parse((await promisify(execFile)(program, query, options)).stdout) as Credentials;
    const missing = (await this.inThisProcess()).keys.filter((name) => !background.keys.includes(name));
    const [advice, fix]: [string, Action] =
      host.hostKind === "vscode"
        ? ["Share the editor's keys with the terminal.", { label: "Share keys", command: ["share-keys"] }]
        : ["Sign in to store the key.", { label: "Sign in", command: ["login"] }];
    return {
      warnings: [
        ...(background.problem ? [`Warning: background tasks have no model. ${background.problem}`] : []),
        ...missing.map((name) => `Warning: ${name} cannot be read in the background. ${advice}`),
      ],
      actions: actionsOf({ actions: missing.length ? [fix] : [] }, background),
    };
  }

  private async inThisProcess(): Promise<Credentials> {
    const { workspace, secrets } = this;
    const keys: string[] = [];
    for (const name of secrets.keyVariables()) if (await secrets.get(name)) keys.push(name);
    try {
      const { name, info } = await (await workspace.get(MODELS)).open();
      const providers = await workspace.contributions(PROVIDERS);
      const provider = await providers.find((each) => each.name === info.provider)?.load();
      return (await provider?.isConnected()) === false
        ? { keys, problem: `${info.provider} is not connected.` }
        : { keys, model: name };
    } catch (error) {
      return { keys, problem: messageOf(error), actions: recordOf(error).actions };
    }
  }
}
