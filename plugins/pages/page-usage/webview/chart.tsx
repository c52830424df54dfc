import type { VNode } from "preact";
import type { UsageTotal } from "#kernel/contracts/spending";
import type { Activity } from "../index.ts";
import { compact, usd } from "./format.ts";

export const MEASURES = {
  Cost: { of: ({ cost }: UsageTotal): number => cost ?? 0, format: usd },
  Tokens: { of: ({ input, output }: UsageTotal): number => input + output, format: compact },
};
export type Measure = keyof typeof MEASURES;

const COLORS = 5;
/** Models beyond the colours share the last. */
export const colorOf = (rank: number): string => `series-${Math.min(rank, COLORS)}`;

/** The local day, as the ledger writes it. */
export const dayOf = (date: Date): string => date.toLocaleDateString("sv");
const nameOf = (date: Date): string => date.toLocaleDateString(undefined, { month: "short", day: "numeric" });

/** The next round number, so that the axis reads well. */
function ceiling(amount: number): number {
  const unit = 10 ** Math.floor(Math.log10(amount));
  return amount ? unit * ([1, 2, 4, 6, 8].find((step) => step * unit >= amount) ?? 10) : 1;
}

export function Chart({
  activity: { days, items },
  models,
  measure,
}: {
  activity: Activity;
  models: string[];
  measure: Measure;
}): VNode {
  const { of, format } = MEASURES[measure];
  const columns = Array.from({ length: days }, (_, index) => {
    const date = new Date();
    date.setDate(date.getDate() - days + 1 + index);
    const key = dayOf(date);
    const parts = items
      .filter((item) => item.day === key && of(item) > 0)
      .sort((a, b) => models.indexOf(a.model) - models.indexOf(b.model));
    return { name: nameOf(date), parts, sum: parts.reduce((sum, part) => sum + of(part), 0) };
  });
  const top = ceiling(Math.max(...columns.map(({ sum }) => sum)));
  const spoken = columns.filter(({ sum }) => sum).map(({ name, sum }) => `${name}: ${format(sum)}`);
  return (
    <div class="chart" role="img" aria-label={`${measure} by day. ${spoken.join("; ")}`}>
      <div class="scale">
        {[top, top / 2, 0].map((mark) => (
          <span key={mark}>{format(mark)}</span>
        ))}
      </div>
      <div class="bars">
        {columns.map(({ name, parts, sum }) => (
          <div
            key={name}
            class="bar"
            title={[`${name}: ${format(sum)}`, ...parts.map((part) => `${part.model}: ${format(of(part))}`)].join("\n")}
          >
            {parts.map((part) => (
              <div
                key={part.model}
                class={colorOf(models.indexOf(part.model))}
                style={{ height: `${(100 * of(part)) / top}%` }}
              />
            ))}
          </div>
        ))}
      </div>
      <div class="dates">
        <span>{columns[0]?.name}</span>
        <span>Today</span>
      </div>
    </div>
  );
}
