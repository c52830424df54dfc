// Text that is in no file, shown in ordinary editors.
import {
  Disposable,
  EventEmitter,
  type FileChangeEvent,
  FileChangeType,
  type FileStat,
  FileSystemError,
  type FileSystemProvider,
  FileType,
  Uri,
  window,
  workspace as editor,
} from "vscode";

interface Text {
  read(): string;
  write?(text: string): Promise<void>;
}

const [READ_ONLY, WRITABLE] = ["sleepycode-report", "sleepycode-text"];

function refuse(uri: Uri): never {
  throw FileSystemError.NoPermissions(uri);
}

export class Documents implements FileSystemProvider {
  private readonly changes = new EventEmitter<FileChangeEvent[]>();
  private readonly texts = new Map<string, { text: Text; mtime: number }>();
  readonly readDirectory = (): [] => [];
  readonly createDirectory = refuse;
  readonly delete = refuse;
  readonly rename = refuse;
  readonly onDidChangeFile = this.changes.event;
  private readonly registrations = Disposable.from(
    editor.registerFileSystemProvider(READ_ONLY, this, { isReadonly: true, isCaseSensitive: true }),
    editor.registerFileSystemProvider(WRITABLE, this, { isCaseSensitive: true }),
  );

  async open(name: string, text: Text): Promise<void> {
    const uri = Uri.from({ scheme: text.write ? WRITABLE : READ_ONLY, path: `/${name.replace(/[\\/]/g, "-")}` });
    this.texts.set(uri.toString(), { text, mtime: Date.now() });
    this.changes.fire([{ type: FileChangeType.Changed, uri }]);
    await window.showTextDocument(uri);
  }

  watch(): Disposable {
    return Disposable.from();
  }

  stat(uri: Uri): FileStat {
    if (uri.path === "/") return { type: FileType.Directory, ctime: 0, mtime: 0, size: 0 };
    return { type: FileType.File, ctime: 0, mtime: this.entry(uri).mtime, size: this.readFile(uri).length };
  }

  readFile(uri: Uri): Uint8Array {
    return Buffer.from(this.entry(uri).text.read());
  }

  async writeFile(uri: Uri, content: Uint8Array): Promise<void> {
    const entry = this.entry(uri);
    await entry.text.write?.(new TextDecoder().decode(content));
    entry.mtime = Date.now();
  }

  dispose(): void {
    this.registrations.dispose();
  }

  private entry(uri: Uri): { text: Text; mtime: number } {
    const entry = this.texts.get(uri.toString());
    if (!entry) throw FileSystemError.FileNotFound(uri);
    return entry;
  }
}
