import { inject, injectable } from "#kernel/api";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import type { Plan } from "#kernel/contracts/tools";
import { Preview } from "./preview.ts";
import type { BrowserTools } from "./tools.ts";

/** The plugin loads at start-up for its run hook, so the tools and Playwright are imported on first use. */
@injectable()
export class LazyBrowser {
  readonly preview = new Preview();
  private tools?: Promise<BrowserTools>;

  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
  ) {}

  async prepare(name: string, input: never, run: Run): Promise<Plan> {
    this.tools ??= import("./tools.ts").then(
      ({ BrowserTools }) => new BrowserTools(this.host, this.workspace, this.preview),
    );
    return (await this.tools).prepare(name, input, run);
  }

  async dispose(): Promise<void> {
    this.preview.show(undefined);
    await (await this.tools)?.close();
  }
}
