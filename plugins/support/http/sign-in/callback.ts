import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { SignIn } from "#kernel/contracts/http";

const WAIT_MINUTES = 5;

export async function listenForCode({
  service,
  state,
  mayOmitState,
  port = 0,
  signal,
  start,
}: SignIn): Promise<string> {
  const server = createServer();
  const listen = (on: number): Promise<unknown> => once(server.listen(on, "127.0.0.1"), "listening");
  await listen(port).catch(() => listen(0));
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise<string>((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener("abort", () => reject(new Error("The sign-in was cancelled.")));
      timer = setTimeout(
        () => reject(new Error(`The sign-in was not completed within ${WAIT_MINUTES} minutes.`)),
        WAIT_MINUTES * 60_000,
      );
      server.on("request", (request, response) => {
        const [path, query] = (request.url ?? "").split("?");
        const given = new URLSearchParams(query);
        response.setHeader("content-type", "text/plain; charset=utf-8");
        if (path !== "/callback") return void response.writeHead(404).end();
        if (given.has("state") ? given.get("state") !== state : !mayOmitState)
          return void response.writeHead(400).end("This link belongs to another sign-in.");
        const code = given.get("code");
        if (code) response.end("You can close this page and go back to SleepyCode.", () => resolve(code));
        else {
          const failure = new Error(
            `${service} did not sign you in (${given.get("error")?.slice(0, 100) ?? "it sent no code"}).`,
          );
          response.writeHead(400).end(failure.message, () => reject(failure));
        }
      });
      start(`http://localhost:${(server.address() as AddressInfo).port}/callback`).catch(reject);
    });
  } finally {
    clearTimeout(timer);
    server.close();
    server.closeAllConnections();
  }
}
