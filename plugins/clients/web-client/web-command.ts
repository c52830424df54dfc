import { once } from "node:events";
import { renderUnicodeCompact } from "uqr";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import type { Host } from "#kernel/contracts/kernel";
import { RUN_LIST } from "#kernel/contracts/run-list";
import { publicAddress, rememberAddress } from "./addresses.ts";
import { listen } from "./server/listen.ts";
import { WebServer } from "./server/web-server.ts";
import { Tokens } from "./tokens.ts";

const WHITE_ON_BLACK = "\x1b[97;40m$&\x1b[0m";

/** The blocks are the light squares. In a terminal with a light theme, they would come out dark. */
function qrCode(text: string): string {
  const code = renderUnicodeCompact(text, { border: 2 });
  return process.stdout.isTTY && process.stdout.hasColors() ? code.replace(/.+/g, WHITE_ON_BLACK) : code;
}

export async function serve(host: Host, { options, workspace, dialogs, signal }: CommandInput): Promise<CommandResult> {
  const [runs, tokens, outside] = [await host.get(RUN_LIST), new Tokens(host), publicAddress(workspace.settings)];
  const listening = await listen(options);
  const server = new WebServer({ host, runs, tokens, listening, outside });
  try {
    const { id, secret } = await tokens.create();
    await rememberAddress(host, listening.address);
    server.watchTokens();
    const link = `${(outside ?? listening.address).href}?token=${secret}`;
    // A command's result is printed when it ends, and a program that started this one needs the address now.
    process.stdout.write(`${link}\n${qrCode(link)}\n`);
    dialogs.inform(`Whoever has this address can approve and steer your runs. Its token has the id ${id}.`);
    if (listening.isLoopback && !outside)
      dialogs.inform('Only this computer can open it. For a phone, forward the port with SSH, or set "webClientUrl".');
    dialogs.inform(`Listening on ${listening.address.href}. Press Ctrl+C to stop.`);
    if (!signal.aborted) await once(signal, "abort");
  } finally {
    await server.close();
  }
  return { exitCode: 0 };
}
