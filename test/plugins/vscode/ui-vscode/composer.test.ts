import { expect, test } from "vitest";
import { useChatPage } from "../../../support/chat-page.ts";

const open = useChatPage();

test("Enter sends the message and empties the composer", async () => {
  const { page, posted } = await open();
  await page.locator("#composer").fill("Hello");
  await page.keyboard.press("Enter");
  await expect.poll(() => posted("intent")).toMatchObject([{ intent: { kind: "prompt", text: "Hello" } }]);
  expect(await page.locator("#composer").inputValue()).toBe("");
});
