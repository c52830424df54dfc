// Tells an answer to a question from the same letters at the start of a message. Only Enter answers.
import { matchesKey } from "@mariozechner/pi-tui";

const WORDS = new Map([
  ["yes", "y"],
  ["no", "n"],
]);

export class AnswerKeys {
  /** What may still become either an answer or a message. */
  held = "";

  constructor(
    private readonly keys: string[],
    private readonly to: { answer(key: string): void; message(key: string): void },
  ) {}

  /** The answer that Enter would give now. */
  get meant(): string | undefined {
    const typed = this.held.toLowerCase();
    return this.keys.find((key) => key === (WORDS.get(typed) ?? typed));
  }

  press(key: string): void {
    if (matchesKey(key, "enter") && this.meant !== undefined) return this.to.answer(this.meant);
    const typed = this.held + key;
    const couldAnswer = [...this.keys, ...WORDS.keys()].some((word) => word.startsWith(typed.toLowerCase()));
    this.held = couldAnswer ? typed : "";
    if (!couldAnswer) for (const each of [...typed.slice(0, -key.length).split(""), key]) this.to.message(each);
  }
}
