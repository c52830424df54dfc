import type { Disposable, ExtensionContext } from "vscode";
import { inject, injectable } from "#kernel/api";
import { EXTENSION_CONTEXT } from "#kernel/contracts/front-ends";
import type { HostSecrets } from "#kernel/contracts/secrets";
import { isWindowGone } from "./window-gone.ts";

/** VS Code's SecretStorage. While the window closes, it answers with what it has read, so that a run can take its keys along. */
@injectable()
export class EditorSecrets implements HostSecrets {
  private readonly read = new Map<string, string>();

  constructor(@inject(EXTENSION_CONTEXT) private readonly extension: ExtensionContext) {}

  followChanges(): Disposable {
    return this.extension.secrets.onDidChange(({ key }) => this.get(key).catch(() => this.read.delete(key)));
  }

  async names(): Promise<string[]> {
    try {
      return await this.extension.secrets.keys();
    } catch (error) {
      if (isWindowGone(error)) return [...this.read.keys()];
      throw error;
    }
  }

  async get(name: string): Promise<string | undefined> {
    try {
      const value = await this.extension.secrets.get(name);
      if (value === undefined) this.read.delete(name);
      else this.read.set(name, value);
    } catch (error) {
      if (!isWindowGone(error)) throw error;
    }
    return this.read.get(name);
  }

  async set(name: string, value: string): Promise<void> {
    await this.extension.secrets.store(name, value);
  }

  async delete(name: string): Promise<void> {
    await this.extension.secrets.delete(name);
  }
}
