import { matchesKey } from "@mariozechner/pi-tui";
import { clip, plain } from "../text.ts";
import { TextField } from "../tui/backspace.ts";
import type { Screen } from "../tui/screen.ts";

const SHOWN_LINES = 6;

/** Ctrl-R. The draft is left alone until a match is taken. */
export class HistorySearch {
  private readonly query = new TextField();
  private position = 0;

  /** `entries` are newest first. `finish` gets nothing if the search is cancelled. */
  constructor(
    private readonly screen: Screen,
    private readonly entries: string[],
    private readonly finish: (text?: string) => void,
  ) {}

  render(width: number): string[] {
    const { paint } = this.screen.output;
    const { matches, position } = this;
    const match = matches[position];
    return [
      paint("bold", `Search history${match ? ` (${position + 1} of ${matches.length})` : ""}`),
      ...this.query.render(width),
      ...clip(this.screen.wrap(match ? paint("cyan", plain(match)) : "Nothing matches."), SHOWN_LINES),
      paint("dim", "Ctrl-R or ↑ older · ↓ newer · Enter choose · Esc cancel"),
    ];
  }

  handleInput(key: string): void {
    const { matches } = this;
    if (matchesKey(key, "escape") || matchesKey(key, "ctrl+g")) this.finish();
    else if (matchesKey(key, "enter") || matchesKey(key, "tab")) this.finish(matches[this.position]);
    else if (matchesKey(key, "ctrl+r") || matchesKey(key, "up"))
      this.position = Math.max(Math.min(this.position + 1, matches.length - 1), 0);
    else if (matchesKey(key, "ctrl+s") || matchesKey(key, "down")) this.position = Math.max(this.position - 1, 0);
    else {
      this.query.handleInput(key);
      this.position = 0;
    }
  }

  private get matches(): string[] {
    const words = this.query.getValue().toLowerCase().split(" ");
    return this.entries.filter((entry) => words.every((word) => entry.toLowerCase().includes(word)));
  }
}
