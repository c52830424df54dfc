import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import { tempProject } from "../../../support/project.ts";
import { listed, withServers } from "./support.ts";

/** Its refresh tokens work once, and a second use revokes everything. */
async function guardedServer() {
  const state = { access: "", refresh: "", challenge: "", refreshes: 0 };
  const http = createServer(async (req, res) => {
    const url = new URL(req.url, origin);
    const json = (value, status = 200) =>
      res.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
    if (url.pathname.includes("oauth-protected-resource"))
      return json({ resource: `${origin}/mcp`, authorization_servers: [origin] });
    if (url.pathname.includes("oauth-authorization-server")) {
      const endpoints = ["authorization", "token", "registration"].map((name) => [
        `${name}_endpoint`,
        `${origin}/${name}`,
      ]);
      return json({ issuer: origin, response_types_supported: ["code"], ...Object.fromEntries(endpoints) });
    }
    if (url.pathname === "/registration") return json({ ...JSON.parse(await text(req)), client_id: "registered" }, 201);
    if (url.pathname === "/authorization") {
      state.challenge = url.searchParams.get("code_challenge");
      return res
        .writeHead(302, {
          location: `${url.searchParams.get("redirect_uri")}?code=abc&state=${url.searchParams.get("state")}`,
        })
        .end();
    }
    if (url.pathname === "/token") {
      const form = new URLSearchParams(await text(req));
      const isRefresh = form.has("refresh_token");
      const isValid = isRefresh
        ? form.get("refresh_token") === state.refresh
        : createHash("sha256").update(form.get("code_verifier")).digest("base64url") === state.challenge;
      Object.assign(state, {
        access: randomUUID(),
        refresh: randomUUID(),
        refreshes: state.refreshes + Number(isRefresh),
      });
      if (isRefresh) await delay(500);
      return isValid
        ? json({ access_token: state.access, refresh_token: state.refresh, token_type: "Bearer" })
        : json({ error: "invalid_grant" }, 400);
    }
    if (!state.access || req.headers.authorization !== `Bearer ${state.access}`) return json({}, 401);
    const [server, transport] = [
      new McpServer({ name: "guarded", version: "1" }),
      new StreamableHTTPServerTransport({}),
    ];
    server.registerTool("ping", {}, () => ({ content: [] }));
    await server.connect(transport);
    return transport.handleRequest(req, res);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${http.address().port}`;
  onTestFinished(() => http.close().closeAllConnections());
  return { state, url: `${origin}/mcp` };
}

test("sign-in uses PKCE and checks state, processes share one refresh, and a revoked grant asks again", async () => {
  const { state, url } = await guardedServer();
  const project = tempProject({}, withServers({ docs: { url } }));
  const stateOf = async () => (await listed(project)).items[0].state;
  expect(await stateOf()).toBe("needs-login");

  const login = project.start(["mcp", "login", "docs"]);
  await expect.poll(() => login.output.stderr, { timeout: 60_000 }).toContain("/authorization");
  const page = new URL(/http\S+/.exec(login.output.stderr)[0]);
  for (const query of ["", "&state=other"])
    expect((await fetch(`${page.searchParams.get("redirect_uri")}?code=x${query}`)).status).toBe(400);
  await fetch(page);
  expect((await login.done).stdout).toContain("Connected");
  expect(readFileSync(`${project.home}/mcp.json`, "utf8")).not.toContain(state.access);

  state.access = "expired";
  expect(await Promise.all([stateOf(), stateOf(), stateOf()])).toEqual(["connected", "connected", "connected"]);
  expect(state.refreshes).toBe(1);

  Object.assign(state, { access: "expired", refresh: "revoked" });
  expect(await stateOf()).toBe("needs-login");
});
