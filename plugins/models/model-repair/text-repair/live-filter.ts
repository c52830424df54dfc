import type { ModelDelta, ModelReply } from "#kernel/contracts/models";

/** The start of anything that may turn out to be a call or a think tag. */
export const MARKUP = /<\/?(?:[\w-]{1,20}:|｜DSML｜)?(?:think|tool_call|invoke|function[=_])|\[\/?(?:TOOL_|THINK\])/;
const BARE_JSON = /\n\{"name"/;
const UNFINISHED_TAG = /(?:<\/?[\w:｜-]{0,40}|\[\/?[A-Z_]{0,6}|\n(?:\{[\w"]{0,6})?)$/;
const OPENING = /^\s*(?:<think(?:ing)?>|\[THINK\])/;
const CLOSING = /^(?:<\/think(?:ing)?>|\[\/THINK\])/;

/**
 * Shows a reply as it streams, with a leading think block as reasoning, and hides what may be a call.
 * Only the whole text can tell, so `finish` makes up the difference.
 */
export class LiveFilter {
  private state: "start" | "thinking" | "after-thinking" | "text" | "held" = "start";
  private pending = "";
  private shown = { "text-delta": "", "reasoning-delta": "" };

  constructor(private readonly emit: (delta: ModelDelta) => void) {}

  add(delta: ModelDelta): void {
    if (delta.type === "restart") this.restart();
    else if (delta.type === "reasoning-delta") this.show(delta.type, delta.text);
    else if (this.state !== "held") {
      this.pending += delta.text;
      this.advance();
    }
  }

  finish({ text, reasoning = "" }: Pick<ModelReply, "text" | "reasoning">): void {
    const fits = (shown: string, whole: string): boolean => whole.startsWith(shown) || shown.trim() === whole.trim();
    if (!fits(this.shown["text-delta"], text)) this.restart();
    if (reasoning.startsWith(this.shown["reasoning-delta"]))
      this.show("reasoning-delta", reasoning.slice(this.shown["reasoning-delta"].length));
    if (text.startsWith(this.shown["text-delta"])) this.show("text-delta", text.slice(this.shown["text-delta"].length));
  }

  private advance(): void {
    if (this.state === "start" && OPENING.test(this.pending)) {
      this.pending = this.pending.replace(OPENING, "");
      this.state = "thinking";
    }
    if (this.state === "after-thinking") this.pending = this.pending.trimStart();
    if (this.state === "start" || this.state === "after-thinking") {
      const opening = this.pending.trimStart();
      if (!opening || UNFINISHED_TAG.exec(opening)?.index === 0) return;
      this.state = /^\[?\s*\{/.test(opening) ? "held" : "text";
    }
    if (this.state === "held") return;

    const thinking = this.state === "thinking";
    const marks = [MARKUP, ...(thinking ? [] : [BARE_JSON])].map((mark) => mark.exec(this.pending)?.index ?? Infinity);
    const mark = Math.min(...marks);
    const safe = Math.min(mark, UNFINISHED_TAG.exec(this.pending)?.index ?? this.pending.length);
    this.show(thinking ? "reasoning-delta" : "text-delta", this.pending.slice(0, safe));
    this.pending = this.pending.slice(safe);
    if (mark === Infinity) return;
    if (thinking && CLOSING.test(this.pending)) {
      this.pending = this.pending.replace(CLOSING, "");
      this.state = "after-thinking";
      this.advance();
    } else if (!thinking || UNFINISHED_TAG.exec(this.pending)?.index !== 0) this.state = "held";
  }

  private show(type: "text-delta" | "reasoning-delta", text: string): void {
    if (!text) return;
    this.shown[type] += text;
    this.emit({ type, text });
  }

  private restart(): void {
    this.state = "start";
    this.pending = "";
    this.shown = { "text-delta": "", "reasoning-delta": "" };
    this.emit({ type: "restart" });
  }
}
