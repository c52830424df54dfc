// Parsing is half of the indexer's work, so it has a thread of its own while the other counts words and writes.
import { parentPort, Worker } from "node:worker_threads";
import { codeOf } from "#kernel/api";
import type { Grammars } from "#kernel/contracts/grammars";
import { type Outline, outlineOf } from "./outline.ts";

const NO_OUTLINE: Outline = { symbols: [], imports: [] };

export class ParserThread {
  private readonly worker: Worker;
  private readonly waiting: ((outline: Outline) => void)[] = [];

  /** `program` calls `serveOutlines`. After a failure, nothing more is answered. */
  constructor(program: string, onFailure: (error: unknown) => void) {
    this.worker = new Worker(program);
    this.worker.on("message", (outline: Outline) => this.waiting.shift()?.(outline)).on("error", onFailure);
  }

  async outline(path: string, text: string): Promise<Outline> {
    if (!text) return NO_OUTLINE;
    this.worker.postMessage([path, text], []);
    return new Promise((resolve) => this.waiting.push(resolve));
  }
}

/** Answers in the order asked. */
export function serveOutlines(grammars: Grammars): void {
  async function outline(path: string, text: string): Promise<Outline> {
    const language = grammars.languageOf(path);
    try {
      return language ? await grammars.parse(language, text, outlineOf) : NO_OUTLINE;
    } catch (error) {
      if (codeOf(error) === "grammar.too-slow") return NO_OUTLINE;
      throw error;
    }
  }

  let answered = Promise.resolve();
  parentPort?.on("message", ([path, text]: [string, string]) => {
    answered = answered.then(async () => parentPort?.postMessage(await outline(path, text), []));
  });
}
