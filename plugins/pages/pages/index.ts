import { inject, injectable, type PluginContext } from "#kernel/api";
import { HOST, type Host } from "#kernel/contracts/kernel";
import { type PageClient, type PageConnection, PAGES, type Pages } from "#kernel/contracts/pages";
import { Connection } from "./connection.ts";

@injectable()
class PageServer implements Pages {
  constructor(@inject(HOST) private readonly host: Host) {}

  connect(name: string, client: PageClient): PageConnection {
    return new Connection(this.host, name, client);
  }
}

export function activate(context: PluginContext): void {
  context.provide(PAGES, context.create(PageServer));
}
