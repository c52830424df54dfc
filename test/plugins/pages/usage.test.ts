import { expect, test } from "vitest";
import { usePages } from "../../support/pages.ts";
import { tempProject } from "../../support/project.ts";
import { sleepyDouble } from "../models/provider-sleepyai/double.ts";

const open = usePages();
const DAY_MS = 86_400_000;

function ledger() {
  const day = (ago, entries) => {
    const at = Date.now() - ago * DAY_MS;
    const lines = entries.map((entry) => JSON.stringify({ version: 1, at, threads: [], ...entry }));
    return [`usage/${new Date(at).toLocaleDateString("sv")}.jsonl`, lines.join("\n")];
  };
  const recent = Array.from({ length: 20 }, (_, index) =>
    day(
      index + 1,
      ["anthropic/claude-sonnet-5", "sleepyai/auto"].map((model, rank) => ({
        model,
        input: 90_000,
        cacheRead: 81_000,
        estimated: rank === 1,
        output: 4000,
        cost: ((((index + 1) * 7) % 5) + 1) / (2 + rank * 3),
      })),
    ),
  );
  return Object.fromEntries([...recent, day(60, [{ model: "<b>old</b>", input: 1, output: 1 }])]);
}

test("Usage & Billing draws the days, and follows the account wherever it is used", async () => {
  const sleepy = await sleepyDouble();
  const project = tempProject(
    {},
    { home: { ...ledger(), "settings.json": { sleepyaiUrl: sleepy.url, dailyBudget: 5 } } },
  );
  const { page, button, check, connection } = await open(project, "usage", {
    client: { openUrl: (url) => fetch(url) },
  });
  const row = (name) => page.getByRole("row", { name }).waitFor();
  await row(/claude-sonnet-5 20 .* 90% 80,000 \$30\.00/);
  await row(/sleepyai\/auto 20 .* ~\$12\.00/);
  await page.getByText("Today's budget").waitFor();
  expect(await page.locator(".bar:has(div)").count()).toBe(20);
  // The width that is left in a 1280 px window with both sidebars open.
  const overflow = await page.locator(".scroller").evaluate((box) => {
    box.style.maxWidth = "590px";
    return box.scrollWidth - box.clientWidth;
  });
  expect(overflow).toBe(0);
  await page.getByLabel("Period").selectOption("90");
  await row(/^<b>old<\/b> .* unpriced/);
  await page.getByLabel("Period").selectOption("7");
  await page.reload();
  await row(/claude-sonnet-5 6 /);
  await button("Sign in").waitFor();
  expect(sleepy.requests).toEqual([]);

  // A terminal signs in and spends.
  expect((await project.run(["login", "sleepyai-device"])).status).toBe(0);
  await page.getByText("ada@example.invalid").waitFor();
  await page.getByText("$47.42").waitFor();
  await check("usage");
  sleepy.state.usage = { ...sleepy.state.usage, balanceUSD: 46.1 };
  expect((await project.run(["Hello"])).status).toBe(0);
  await page.getByText("$46.10").waitFor();

  sleepy.state.revoked = true;
  await button("Refresh").click();
  await page.getByText("Your SleepyAI sign-in has expired.").waitFor();
  await check("usage-expired");
  const { length } = sleepy.requests;
  connection.refresh();
  await page.getByLabel("Period").selectOption("30");
  await row(/claude-sonnet-5 20 /);
  expect(sleepy.requests).toHaveLength(length);
  Object.assign(sleepy.state, { revoked: false, generation: 0 });
  await button("Sign in again").click();
  await page.getByText("$46.10").waitFor();

  await project.run(["logout", "sleepyai"]);
  await button("Sign in").waitFor();
  expect(await page.locator("main").innerText()).not.toMatch(/ada@|\$46/);
  await button("Sign in").click();
  await button("Sign out").click();
  await button("Yes").click();
  await page.getByText("Sign in to see your plan, balance and limits.").waitFor();
});
