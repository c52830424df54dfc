import type { SettingOverrides, Settings } from "#kernel/contracts/settings";
import type { Thread, ThreadWriter } from "#kernel/contracts/threads";
import { choicesOf } from "./log-state.ts";

/** What a thread remembers. The approval mode is not among them, so that an old thread never loosens policy. */
const KEPT = ["model", "agent", "fallbackModel"];

/** The settings that one session sets above the workspace's. */
export class Choices {
  constructor(
    private readonly thread: Thread,
    private readonly settings: Settings,
    private chosen: SettingOverrides,
  ) {}

  choose(values: SettingOverrides): void {
    this.chosen = { ...this.chosen, ...values };
  }

  /** Strongest first: chosen in this session, given as a flag, remembered by the thread. */
  overrides(): SettingOverrides {
    const remembered = Object.entries(choicesOf(this.thread.events)).filter(
      ([key]) => KEPT.includes(key) && this.settings.origin(key) !== "flag",
    );
    return { ...Object.fromEntries(remembered), ...this.chosen };
  }

  remember(log: ThreadWriter): void {
    const overrides = this.overrides();
    const valueOf = (key: string): unknown =>
      overrides[key] ?? (this.settings.origin(key) === "flag" ? this.settings.get(key) : undefined);
    const values = Object.fromEntries(KEPT.map((key) => [key, valueOf(key)]));
    if (JSON.stringify(values) !== JSON.stringify(choicesOf(this.thread.events)))
      log.append({ type: "choices", values });
  }
}
