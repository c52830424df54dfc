import { Readable } from "node:stream";
import { ndJsonStream } from "@agentclientprotocol/sdk";
import type { PluginContext } from "#kernel/api";
import { ACP_SERVER } from "#kernel/contracts/front-ends";
import { HOST } from "#kernel/contracts/kernel";
import { LOCKS } from "#kernel/contracts/locks";
import { Server } from "./server.ts";

export function activate(context: PluginContext): void {
  const host = context.get(HOST);
  context.provide(ACP_SERVER, {
    serve({ signal, ...defaults }) {
      context.get(LOCKS).holdAs("acp");
      const input = Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>;
      return new Server(host, defaults).serve(ndJsonStream(claimStandardOutput(), input), signal);
    },
  });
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
