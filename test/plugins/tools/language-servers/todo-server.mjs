// A language server that only pushes diagnostics: each TODO is an error. CRASH, HANG and SILENT in a file do as they say.
import { writeFileSync } from "node:fs";
import { createProtocolConnection } from "vscode-languageserver-protocol/node";

writeFileSync("server.pid", String(process.pid));
const connection = createProtocolConnection(process.stdin, process.stdout);
connection.onRequest("initialize", () => ({ capabilities: { textDocumentSync: 1 } }));
connection.onNotification("textDocument/didOpen", ({ textDocument: { uri, version, text } }) => {
  if (text.includes("CRASH")) process.stderr.write("out of memory", () => process.exit(3));
  if (text.includes("HANG")) for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  if (/CRASH|SILENT/.test(text)) return;
  const diagnostics = text.split("\n").flatMap((message, line) => {
    const start = { line, character: 0 };
    return message.includes("TODO") ? [{ range: { start, end: start }, message }] : [];
  });
  void connection.sendNotification("textDocument/publishDiagnostics", { uri, version, diagnostics });
});
connection.listen();
