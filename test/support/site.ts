import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A web server on loopback. A route is HTML, a value to send as JSON, or a handler; any other path is a 404. */
export async function startSite(routes) {
  const requests = [];
  const server = createServer(async (req, res) => {
    const url = new URL(req.url, `http://${req.headers.host}`);
    requests.push({ url, headers: req.headers, body: await text(req) });
    const route = routes[url.pathname];
    if (typeof route === "function") route(req, res);
    else if (typeof route === "object")
      res.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(route));
    else res.writeHead(route ? 200 : 404, { "content-type": "text/html; charset=utf-8" }).end(route ?? "Not found");
  });
  // As a proxy, it answers for every host itself.
  server.on("connect", (_, socket) => socket.write("HTTP/1.1 200 OK\r\n\r\n", () => server.emit("connection", socket)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { port, url: `http://127.0.0.1:${port}`, requests };
}

export const redirectTo = (location) => (_, res) => res.writeHead(302, { location }).end();
