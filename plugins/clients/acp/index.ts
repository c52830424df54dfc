import { Readable } from "node:stream";
import { ndJsonStream } from "@agentclientprotocol/sdk";
import { inject, injectable, type PluginContext } from "#kernel/api";
import { ACP_SERVER, type ProtocolServer } from "#kernel/contracts/front-ends";
import { HOST, type Host } from "#kernel/contracts/kernel";
import { LOCKS, type Locks } from "#kernel/contracts/locks";
import { Server } from "./server.ts";

@injectable()
class StdioServer implements ProtocolServer {
  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(LOCKS) private readonly locks: Locks,
  ) {}

  serve({ signal, ...defaults }: Parameters<ProtocolServer["serve"]>[0]): Promise<void> {
    this.locks.holdAs("acp");
    const input = Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>;
    return new Server(this.host, defaults).serve(ndJsonStream(claimStandardOutput(), input), signal);
  }
}

export function activate(context: PluginContext): void {
  context.provide(ACP_SERVER, context.create(StdioServer));
}

/** From now on, whatever else prints, such as a plugin's `console.log`, goes to standard error. */
function claimStandardOutput(): WritableStream<Uint8Array> {
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  stdout.write = stderr.write.bind(stderr);
  // A failed write closes the connection, by way of its callback.
  stdout.on("error", () => {});
  return new WritableStream({
    write: (bytes) => new Promise((resolve, reject) => write(bytes, (error) => (error ? reject(error) : resolve()))),
  });
}
