// Prepares a file so that its language server's answers are up to date.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type Extension, extensions, Range, type TextDocument, type Uri, workspace as editor } from "vscode";
import { askServer } from "./ask-server.ts";

const POLL_MS = 100;
const RELOAD_MS = 3000;
const START_MS = 8000;

const started = new Map<string, Promise<void>>();

export const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, "\n");

async function poll(isReady: () => Promise<boolean> | boolean, timeoutMs: number): Promise<void> {
  const deadline = Date.now() + timeoutMs;
  while (!(await isReady()) && Date.now() < deadline) await sleep(POLL_MS);
}

/** The editor notices a change on disk after a short delay. */
async function matchesDisk(document: TextDocument): Promise<boolean> {
  if (document.isDirty) return true;
  const text = await editor.decode(readFileSync(document.uri.fsPath), { encoding: document.encoding });
  return withLineFeeds(text) === withLineFeeds(document.getText());
}

export function languageExtensions({ languageId }: TextDocument): Extension<unknown>[] {
  return extensions.all.filter(({ packageJSON }) =>
    (packageJSON as { activationEvents?: string[] }).activationEvents?.includes(`onLanguage:${languageId}`),
  );
}

/** Servers register their features some time after their extension has started, and nothing announces it. */
async function startServer(document: TextDocument): Promise<void> {
  const [{ uri }, serving] = [document, languageExtensions(document)];
  if (!serving.length) return;
  await Promise.allSettled(serving.map((extension) => Promise.resolve<unknown>(extension.activate())));
  const hasOutline = async (): Promise<boolean> =>
    Boolean((await askServer<unknown[] | undefined>("vscode.executeDocumentSymbolProvider", uri))?.length);
  await poll(hasOutline, START_MS);
}

export async function readyDocument(address: Uri): Promise<TextDocument> {
  const document = await editor.openTextDocument(address);
  await poll(() => matchesDisk(document), RELOAD_MS);
  if (!started.has(document.languageId)) started.set(document.languageId, startServer(document));
  await started.get(document.languageId)?.catch((error: unknown) => {
    started.delete(document.languageId);
    throw error;
  });
  // While TypeScript loads a project, it finds usages in open files alone. A request for refactorings waits for the load.
  await askServer("vscode.executeCodeActionProvider", address, new Range(0, 0, 0, 0), "refactor");
  return document;
}
