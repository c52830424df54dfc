// What a new user does in the pages, with the mouse alone. A test checks the results, and the manual's pictures show the steps.
import { call, say } from "../support/model-server.ts";
import { FIX_SHIPPING, ROUND_DISCOUNT } from "../support/shop.ts";

export const sidebarRow = ({ page }, name) => page.locator(".part.sidebar").getByRole("treeitem", { name }).first();
export const click = (frame, name) => frame.getByRole("button", { name, exact: typeof name === "string" }).click();

export async function openPage(editor, title) {
  const moon = editor.page.locator(".part.activitybar").getByRole("tab", { name: /^SleepyCode/ });
  if ((await moon.getAttribute("aria-selected")) !== "true") await moon.click();
  await sidebarRow(editor, title).click();
  return editor.webview(`#${title.split(" ")[0].toLowerCase()}`);
}

/** `look` is called with a name at each step that is worth a picture. */
export async function installSkill(editor, look) {
  const frame = await openPage(editor, "Marketplace");
  await frame.getByText("7 stars").first().waitFor();
  await look("marketplace");
  await click(frame, "release-notes");
  await frame.getByText("Group the commits").waitFor();
  await look("skill");
  await click(frame, "Install for me");
  await frame.getByRole("button", { name: "Use in chat" }).waitFor();
  return frame;
}

export async function makeReadOnlyAgent(editor, look) {
  const frame = await openPage(editor, "Agents");
  await click(frame, "New agent");
  await click(frame, "Read-only");
  await click(frame, "Create agent");
  await frame.getByRole("heading", { name: "reader" }).waitFor();
  await frame.getByText("Cannot edit files.", { exact: true }).waitFor();
  await look("agent");
  return frame;
}

export async function scheduleAndMerge(editor, look) {
  const frame = await openPage(editor, "Tasks");
  await click(frame, "New task");
  await click(frame, "Fix failing tests");
  await frame.getByText(/^Next runs: /).waitFor();
  await look("task");
  await click(frame, "Create task");
  await click(frame, "Test now");
  await frame.getByText(/before the agent has changed anything/).waitFor();
  await look("task-test");

  const summary =
    "The discount is now rounded to whole cents, and shipping is decided after the coupon. Both tests pass.";
  editor.model.add(call("read_file", { path: "src/cart.js" }), ROUND_DISCOUNT, FIX_SHIPPING, say(summary));
  await click(frame, "Run now");
  await frame.getByText(/^\+.*Math\.round/).waitFor();
  await sidebarRow(editor, /^fix-tests, done/).waitFor();
  await look("inbox");
  await click(frame, "Open in the diff editor");
  const diff = editor.page.locator(".multiDiffEditor");
  await diff.locator(".editor.modified .view-line").getByText("round").first().waitFor();
  await look("task-diff");
  await editor.page
    .locator(".tabs-container")
    .getByRole("tab", { name: /^Tasks/ })
    .click();
  await click(frame, "Merge");
  await frame.getByText("Nothing is waiting for you").waitFor();
  return frame;
}
