import type { Dialogs } from "#kernel/contracts/commands";
import type { PageQuestion, ToPage } from "#kernel/contracts/pages";

type Answer = string | boolean | undefined;

/** The questions that wait in one load of a page. */
export class Questions {
  private readonly waiting = new Map<number, (answer: Answer) => void>();
  private lastId = 0;
  private isClosed = false;

  constructor(private readonly post: (message: ToPage) => void) {}

  ask(question: PageQuestion, signals: (AbortSignal | undefined)[]): Promise<Answer> {
    if (this.isClosed || signals.some((signal) => signal?.aborted)) return Promise.resolve(undefined);
    const id = ++this.lastId;
    const withdraw = (): void => {
      this.post({ type: "withdraw", question: id });
      this.answer(id, undefined);
    };
    for (const signal of signals) signal?.addEventListener("abort", withdraw, { once: true });
    this.post({ type: "question", id, question });
    return new Promise((resolve) => this.waiting.set(id, resolve));
  }

  answer(id: number, answer: Answer): void {
    this.waiting.get(id)?.(answer);
    this.waiting.delete(id);
  }

  close(): void {
    this.isClosed = true;
    for (const id of this.waiting.keys()) this.answer(id, undefined);
  }
}

const textOf = (answer: Answer): string | undefined => (typeof answer === "string" ? answer : undefined);

/** One act's dialogs, which the page draws. */
export function pageDialogs(
  questions: Questions,
  signal: AbortSignal,
  shown: Pick<Dialogs, "inform" | "progress" | "openUrl">,
): Dialogs {
  return {
    ...shown,
    interactive: true,
    startedByClick: true,
    confirm: async (text, detail) =>
      (await questions.ask({ kind: "confirm", text, detail, yes: "Yes" }, [signal])) === true,
    async decide(text, detail, labels) {
      const answer = await questions.ask({ kind: "confirm", text, detail, ...labels }, [signal]);
      return typeof answer === "boolean" ? answer : undefined;
    },
    pick: async (text, choices) => textOf(await questions.ask({ kind: "pick", text, choices }, [signal])),
    input: async (text, { secret, initial, signal: withdrawn } = {}) =>
      textOf(await questions.ask({ kind: "input", text, secret, initial }, [signal, withdrawn])),
  };
}
