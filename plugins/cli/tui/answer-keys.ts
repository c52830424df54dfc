// Tells a key that answers a question from the same key at the start of a message.
import { matchesKey } from "@mariozechner/pi-tui";

/** Longer than the gap between two letters of a word. */
const PAUSE_MS = 700;
const WORDS = new Map([
  ["yes", "y"],
  ["no", "n"],
]);

export class AnswerKeys {
  /** What may still become either an answer or a message. */
  held = "";
  private pause: NodeJS.Timeout | undefined;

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
    this.stop();
    if (matchesKey(key, "enter") && this.meant) return this.to.answer(this.meant);
    const typed = this.held + key;
    const couldAnswer = [...this.keys, ...WORDS.keys()].some((word) => word.startsWith(typed.toLowerCase()));
    this.held = couldAnswer ? typed : "";
    if (!couldAnswer) for (const each of [...typed.slice(0, -key.length).split(""), key]) this.to.message(each);
    // A capital or a whole word reads as the start of a sentence, and so waits for Enter.
    else if (this.keys.includes(typed)) this.pause = setTimeout(() => this.to.answer(typed), PAUSE_MS);
  }

  stop(): void {
    clearTimeout(this.pause);
  }
}
