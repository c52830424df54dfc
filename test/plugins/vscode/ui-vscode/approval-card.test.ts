import { expect, test } from "vitest";
import { Decisions } from "../../../../plugins/vscode/ui-vscode/chat/decisions.ts";
import { useChatPage } from "../../../support/chat-page.ts";

const open = useChatPage();
const approval = { callId: "c1", tool: "x", title: "Do it", risk: "R3", reason: "Why.", effects: [], fingerprint: "f" };

test("a double click on Accept sends one answer, with the note", async () => {
  const { page, posted } = await open({ state: { running: true, approval } });
  await page.getByLabel("Note for the agent").fill("Use tabs");
  await page.getByRole("button", { name: "Accept" }).dblclick();
  await page.locator("#composer").fill("next");
  await expect.poll(() => posted("draft")).not.toEqual([]);
  expect(posted("intent")).toMatchObject([
    { intent: { kind: "decide", callId: "c1@f", approved: true, note: "Use tabs" } },
  ]);
  expect(posted("approvalNote").at(-1)).toMatchObject({ request: "c1", text: "Use tabs" });
});

test("the repeats of a held shortcut are not passed on to VS Code", async () => {
  const { page } = await open({ state: { running: true, approval } });
  await page.evaluate('passed = 0; addEventListener("keydown", ({ key }) => key === "y" && passed++)');
  await page.locator("#composer").focus();
  for (const key of ["Control", "Alt", "y", "y", "y"]) await page.keyboard.down(key);
  expect(await page.evaluate("passed")).toBe(1);
});

test("a held key answers once, however long it is held, and a new press answers again", () => {
  const decisions = new Decisions();
  const repeats = Array.from({ length: 100 }, (_, index) => 660 + index * 40);
  expect([0, ...repeats, 5200].filter((time) => !decisions.isRepeat(time))).toEqual([0, 5200]);
});

test("an open plan editor does not take the focus back when the agent moves on", async () => {
  const plan = (status) => [{ text: "Read", status }];
  const { page, setState } = await open({ state: { running: true, plan: plan("pending") } });
  await page.locator(".plan summary").click();
  await page.locator(".plan").getByRole("button", { name: /Edit/ }).click();
  await page.locator("#composer").focus();
  await setState({ running: true, plan: plan("done") });
  await page.getByText("Plan 1/1").waitFor();
  expect(await page.evaluate("document.activeElement.id")).toBe("composer");
});
