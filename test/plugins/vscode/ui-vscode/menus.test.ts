// The slash menu and the pickers of the chat's page.
import { expect, test } from "vitest";
import { useChatPage } from "../../../support/chat-page.ts";

const open = useChatPage();
const model = (id, more = {}) => ({ value: `acme/${id}`, label: id, group: "acme", ...more });
const EFFORT = { value: "effort", label: "Reasoning effort…", icon: "lightbulb", opens: "reasoningEffort" };

async function openPicker(button, picker, content) {
  const chat = await open();
  const fill = (more, name = picker) =>
    chat.send({ type: "pickerContent", picker: name, content: { title: "Choose", ...more } });
  await chat.page.getByRole("button", { name: button }).press("Enter");
  await expect.poll(() => chat.posted("fillPicker")).toMatchObject([{ picker }]);
  await fill(content);
  await chat.page.locator(".picker-list :focus").waitFor();
  const highlighted = (label) => chat.page.getByRole("option", { name: label, selected: true }).waitFor();
  return { ...chat, fill, highlighted };
}

test("a slash lists the common commands, the user's own and the skills, and typing finds the rest", async () => {
  const skill = { kind: "skill", value: "release", label: "release" };
  const { page, send } = await open({ answers: { suggest: () => [skill] } });
  const commands = [
    { name: "redo" },
    { name: "review", rank: 2 },
    { name: "undo", rank: 1 },
    { name: "rev", isOwn: true },
  ];
  const folderInfo = {
    providers: ["acme"],
    planNotices: {},
    commands: [...commands, { name: "skill" }].map((each) => ({ usage: "", ...each })),
  };
  await send({ type: "folderInfo", folderInfo });
  for (const [typed, labels] of [
    ["/", ["/undo", "/review", "/rev", "/skill release"]],
    ["/re", ["/review", "/redo", "/rev", "/skill release"]],
    ["/rev", ["/rev", "/review"]],
    ["/rel", ["/skill release"]],
  ]) {
    await page.locator("#composer").fill(typed);
    const listed = async () => (await page.getByRole("option").allTextContents()).map((label) => label.trim());
    await expect.poll(listed, { timeout: 20_000 }).toEqual(labels);
  }
  await page.keyboard.press("Enter");
  await expect.poll(() => page.locator("#composer").inputValue()).toBe("/skill release ");
});

test("a picker starts at the current choice, and works from the keyboard", async () => {
  const choices = ["build", "plan", "review"].map((value) => ({ value, label: value, isCurrent: value === "plan" }));
  const { page, posted, fill, highlighted } = await openPicker(/^Agent/, "agent", { choices });
  await highlighted("plan");
  await page.keyboard.press("Escape");
  await page.locator("#pick-agent[aria-expanded=false]:focus").waitFor();
  await page.keyboard.press("ArrowDown");
  await fill({ choices });
  await page.locator("#picker:focus").waitFor();
  for (const [key, label] of [
    ["ArrowDown", "review"],
    ["ArrowDown", "build"],
    ["ArrowUp", "review"],
  ]) {
    await page.keyboard.press(key);
    await highlighted(label);
  }
  await page.keyboard.press("Enter");
  await page.locator("#composer:focus").waitFor();
  await expect.poll(() => posted("pick")).toMatchObject([{ picker: "agent", value: "review" }]);
  expect([posted("intent"), await page.locator("#composer").inputValue()]).toEqual([[], ""]);
});

test("models are filtered, and those that arrive later move neither the filter nor the highlight", async () => {
  const content = { hasFilter: true, choices: [model("big"), model("small-1"), model("small-2")], actions: [EFFORT] };
  const { page, posted, fill, highlighted } = await openPicker(/^Model/, "model", {
    ...content,
    waiting: "Waiting for slow…",
  });
  await page.getByRole("combobox").fill("ACME sm");
  await highlighted("small-1");
  await page.keyboard.press("ArrowDown");
  await fill({ ...content, choices: [model("small-0"), ...content.choices] });
  await page.getByText("Waiting for slow…").waitFor({ state: "detached" });
  await highlighted("small-2");
  expect(await page.getByRole("option").allTextContents()).toEqual(["small-0", "small-1", "small-2", EFFORT.label]);

  await page.getByRole("option", { name: EFFORT.label }).click();
  await fill({ choices: [{ value: "high", label: "high" }] }, "reasoningEffort");
  await page.getByRole("option", { name: "high" }).click();
  await expect.poll(() => posted("pick")).toMatchObject([{ picker: "reasoningEffort", value: "high" }]);
});

test("a picker closes on a click elsewhere, and late choices do not open it again", async () => {
  const { page, fill } = await openPicker(/^Model/, "model", {
    hasFilter: true,
    choices: [],
    problems: ["It is down."],
  });
  await page.getByText("It is down.").waitFor();
  await page.locator(".log").click({ position: { x: 5, y: 5 } });
  await page.getByRole("listbox").waitFor({ state: "detached" });
  await fill({ choices: [model("late")] });
  expect(await page.getByRole("listbox").count()).toBe(0);
});
