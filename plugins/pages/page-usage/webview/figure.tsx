import type { VNode } from "preact";
import { count } from "./format.ts";

interface FigureProps {
  label: string;
  text?: string;
  share?: { used?: number; cap?: number; format: (amount: number) => string };
}

export function Figure({ label, text, share }: FigureProps): VNode {
  const { used, cap, format = count } = share ?? {};
  return (
    <div class="figure">
      <dt>{label}</dt>
      <dd>
        <strong>{text ?? (used === undefined ? "unknown" : format(used))}</strong>
        {cap ? ` of ${format(cap)}` : ""}
        {cap && used !== undefined ? (
          <progress aria-label={label} value={used} max={cap} class={used >= cap * 0.9 ? "high" : ""} />
        ) : null}
      </dd>
    </div>
  );
}
