// Shows text that is not in a file in ordinary editors. VS Code asks for it again after a reload.
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import {
  Disposable,
  EventEmitter,
  type FileChangeEvent,
  FileChangeType,
  FilePermission,
  type FileStat,
  FileSystemError,
  type FileSystemProvider,
  FileType,
  TabInputText,
  Uri,
  window,
  workspace as editor,
} from "vscode";
import { contentHash, ifPresent, replaceFile } from "#kernel/api";
import type { EditorText } from "#kernel/contracts/editor";
import type { View } from "./views.ts";

const SCHEME = "sleepycode-text";
const KEEP_CLOSED_MS = 86_400_000;

/** The query is the name of the view that provides the text. A report, which has none, is kept on disk. */
const addressOf = (name: string, view = ""): Uri =>
  Uri.from({ scheme: SCHEME, path: `/${name.replace(/[\\/]/g, "-")}`, query: view });

function refuse(uri: Uri): never {
  throw FileSystemError.NoPermissions(uri);
}

export class Documents implements FileSystemProvider {
  private readonly changes = new EventEmitter<FileChangeEvent[]>();
  private readonly versions = new Map<string, { hash: string; mtime: number }>();
  private readonly views = new Map<string, View>();
  readonly readDirectory = (): [] => [];
  readonly createDirectory = refuse;
  readonly delete = refuse;
  readonly rename = refuse;
  readonly onDidChangeFile = this.changes.event;

  constructor(private readonly reports: string) {}

  register(views: View[]): Disposable {
    for (const view of views) this.views.set(view.name, view);
    const timers = views.flatMap(({ name, data: { pollSeconds } }) =>
      pollSeconds ? [setInterval(() => this.refreshVisible(name), pollSeconds * 1000)] : [],
    );
    return Disposable.from(
      editor.registerFileSystemProvider(SCHEME, this, { isCaseSensitive: true }),
      new Disposable(() => timers.forEach(clearInterval)),
    );
  }

  async showReport(name: string, text: string): Promise<void> {
    this.forgetClosedReports();
    const uri = addressOf(name);
    replaceFile(this.reportPath(uri), Buffer.from(text), { mode: 0o600 });
    await this.show(uri);
  }

  open(view: string, name: string): Promise<void> {
    return this.show(addressOf(name, view));
  }

  watch(): Disposable {
    return Disposable.from();
  }

  async stat(uri: Uri): Promise<FileStat> {
    if (uri.path === "/") return { type: FileType.Directory, ctime: 0, mtime: 0, size: 0 };
    const text = await this.textAt(uri);
    const content = await text.read();
    const [hash, known] = [contentHash(content), this.versions.get(uri.toString())];
    const mtime = known?.hash === hash ? known.mtime : Date.now();
    this.versions.set(uri.toString(), { hash, mtime });
    const permissions = text.write ? undefined : FilePermission.Readonly;
    return { type: FileType.File, ctime: 0, mtime, size: Buffer.byteLength(content), permissions };
  }

  async readFile(uri: Uri): Promise<Uint8Array> {
    return Buffer.from(await (await this.textAt(uri)).read());
  }

  async writeFile(uri: Uri, content: Uint8Array): Promise<void> {
    const text = await this.textAt(uri);
    await (text.write ? text.write(new TextDecoder().decode(content)) : refuse(uri));
  }

  private async show(uri: Uri): Promise<void> {
    this.changes.fire([{ type: FileChangeType.Changed, uri }]);
    await window.showTextDocument(uri);
  }

  /** VS Code then asks for the time of the last change, and reads only what is newer. */
  private refreshVisible(view: string): void {
    for (const { uri } of window.visibleTextEditors.map(({ document }) => document))
      if (uri.scheme === SCHEME && uri.query === view) this.changes.fire([{ type: FileChangeType.Changed, uri }]);
  }

  private async textAt(uri: Uri): Promise<EditorText> {
    const code = await this.views.get(uri.query)?.load();
    const report = uri.query ? undefined : ifPresent(() => readFileSync(this.reportPath(uri), "utf8"));
    const text = code && "text" in code ? code.text(uri.path.slice(1)) : report !== undefined && { read: () => report };
    if (!text) throw FileSystemError.FileNotFound(uri);
    return text;
  }

  private reportPath({ path }: Uri): string {
    return join(this.reports, contentHash(path));
  }

  private forgetClosedReports(): void {
    const open = window.tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .flatMap(({ input }) => (input instanceof TabInputText ? this.reportPath(input.uri) : []));
    for (const name of ifPresent(() => readdirSync(this.reports)) ?? []) {
      const path = join(this.reports, name);
      if (!open.includes(path) && statSync(path).mtimeMs < Date.now() - KEEP_CLOSED_MS) rmSync(path, { force: true });
    }
  }
}
