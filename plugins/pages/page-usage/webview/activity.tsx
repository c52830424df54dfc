import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Section } from "#ui/layout.tsx";
import { store, stored } from "#ui/page-host.ts";
import { Loaded } from "#ui/states.tsx";
import type { Activity } from "../index.ts";
import { Chart, colorOf, dayOf, type Measure, MEASURES } from "./chart.tsx";
import { Figure } from "./figure.tsx";
import { compact, costOf, count, percent, usd } from "./format.ts";
import { useRead } from "./page.ts";

const PERIODS = [7, 30, 90];

function ModelTable({ models }: Pick<Activity, "models">): VNode {
  return (
    <div class="scroller" role="group" aria-label="By model" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {["Model", "Requests", "Input", "Cache hits", "Output", "Cost"].map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {models.map((row, rank) => (
            <tr key={row.model}>
              <th scope="row">
                <span class={`swatch ${colorOf(rank)}`} />
                {row.model}
              </th>
              <td>{count(row.requests)}</td>
              <td>{count(row.input)}</td>
              <td>{percent(row.cacheHitRate)}</td>
              <td>{count(row.output)}</td>
              <td>{costOf(row)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Totals({ activity, measure }: { activity: Activity; measure: Measure }): VNode {
  const { days, total, items, budget } = activity;
  const models = activity.models.toSorted((a, b) => (b.cost ?? 0) - (a.cost ?? 0) || b.requests - a.requests);
  const today = items.filter(({ day }) => day === dayOf(new Date())).reduce((sum, { cost }) => sum + (cost ?? 0), 0);
  return (
    <>
      <dl class="figures">
        <Figure label="Cost" text={costOf(total)} />
        <Figure label="Requests" text={count(total.requests)} />
        <Figure label="Tokens" text={compact(MEASURES.Tokens.of(total))} />
        <Figure label="Cache hits" text={percent(total.cacheHitRate)} />
        {budget > 0 && <Figure label="Today's budget" share={{ used: today, cap: budget, format: usd }} />}
      </dl>
      {models.length > 0 && <Chart activity={activity} models={models.map(({ model }) => model)} measure={measure} />}
      {models.length > 0 && <ModelTable models={models} />}
      <p class="muted">
        {models.length
          ? "Costs are calculated from known prices. Your provider's bill may differ."
          : `No requests in the last ${days} days.`}
        {total.estimatedRequests > 0 && ` Requests with an estimated cost (~): ${count(total.estimatedRequests)}.`}
        {total.unpricedRequests > 0 && ` Requests with no known price: ${count(total.unpricedRequests)}.`}
      </p>
    </>
  );
}

export function ActivitySection(): VNode {
  const [days, setDays] = useState(stored<number>("days") ?? 30);
  const [chosen, setMeasure] = useState<Measure>();
  // The chart stays while another period is read.
  const read = useRead("activity", days, { debounceMs: 0 });
  const measure = chosen ?? (read.value?.total.cost ? "Cost" : "Tokens");
  const choosePeriod = (period: number): void => {
    store("days", period);
    setDays(period);
  };
  const choices = (
    <>
      <select
        aria-label="Measure"
        value={measure}
        onChange={(event) => setMeasure(event.currentTarget.value as Measure)}
      >
        {Object.keys(MEASURES).map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <select aria-label="Period" value={days} onChange={(event) => choosePeriod(Number(event.currentTarget.value))}>
        {PERIODS.map((period) => (
          <option key={period} value={period}>{`Last ${period} days`}</option>
        ))}
      </select>
    </>
  );
  return (
    <Section title="On this machine" actions={choices}>
      <Loaded read={read}>{(activity) => <Totals activity={activity} measure={measure} />}</Loaded>
    </Section>
  );
}
