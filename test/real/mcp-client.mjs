// The built product as the MCP conformance suite's client. It stands in for the user's browser and for the model.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { call, MODEL, say, startModelServer } from "../support/model-server.ts";

const given = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const oauth = {
  clientId: given.client_id,
  clientSecret: given.client_secret,
  clientMetadataUrl: "https://conformance-test.local/client-metadata.json",
  grant: process.env.MCP_CONFORMANCE_SCENARIO?.includes("client-credentials") ? "client_credentials" : undefined,
};
const home = mkdtempSync(join(tmpdir(), "sleepycode-"));
writeFileSync(join(home, "mcp.json"), JSON.stringify({ mcpServers: { s: { url: process.argv.at(-1), oauth } } }));
const model = await startModelServer();
const env = {
  SLEEPYCODE_HOME: home,
  SLEEPYCODE_CREDENTIAL_STORE: "file",
  SLEEPYCODE_MODEL: MODEL,
  OPENAI_BASE_URL: model.url,
};
const host = await createRequire(import.meta.url)("../../dist/library.cjs").startSleepyCode({ env });
try {
  const workspace = await host.openWorkspace(home);
  const [commands, sessions] = [await workspace.get("commands"), await workspace.get("sessions")];
  const dialogs = { openUrl: async (url) => void fetch(url) };
  const login = () => commands.runSlash("/mcp login s", { workspace, dialogs, signal: new AbortController().signal });
  const session = sessions.create({ attended: true, overrides: { approvalMode: "open" } });
  session.thread.onEvent(({ type, callId, options }) => {
    const text = options?.includes("Skip") ? "Skip" : options?.[0];
    if (type === "question") setImmediate(() => void session.send({ kind: "answer", callId, text }));
  });
  const use = async (tool) => {
    model.add(call(tool, { a: 1, b: 2 }), say("Done."));
    await session.send({ kind: "prompt", text: "Go" });
    console.log(model.lastToolResult());
    return model.lastToolResult();
  };
  for (const tool of (await login()).json.tools) {
    if (!(await use(tool)).includes("mcp login")) continue;
    await login();
    await use(tool);
  }
} catch (error) {
  console.error(error.message);
} finally {
  await host.dispose();
  model.close();
  rmSync(home, { recursive: true });
}
