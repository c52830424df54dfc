import { expect, onTestFinished, test } from "vitest";
import { call, chunk, say, scriptedModel } from "../../../support/model-server.ts";
import { PATIENCE, startTunnel, startWeb, usePhone } from "../../../support/phone.ts";
import { tempProject } from "../../../support/project.ts";
import { withTasks } from "../../automation/scheduler/support.ts";

const openPhone = usePhone();
const QUIET = { home: { "settings.json": { systemNotifications: false } } };

/** A step of the model whose words the test sends one by one. */
function slowReply() {
  let arrive;
  const response = new Promise((resolve) => (arrive = resolve));
  return {
    step: ({ res }) => void arrive(res.writeHead(200, { "content-type": "text/event-stream" })),
    write: async (content) => (await response).write(chunk({ content })),
    end: async () => (await response).end(`${chunk({}, "stop")}data: [DONE]\n\n`),
  };
}

test("a parked run is approved, answered, steered, stopped and continued over a connection that drops", async () => {
  const project = tempProject({ "cart.js": "export const total = 1;\n" }, QUIET);
  const [first, second, third] = [slowReply(), slowReply(), slowReply()];
  const model = await scriptedModel([
    call("write_file", { path: "cart.js", content: "export const total = 2; // <img src=x>\n" }),
    call("ask_user", { question: "Which currency?", options: ["Euro", "Dollar"] }),
    first.step,
    second.step,
    say("All **done**.\n\n```js\nconst total = round('2');\n```\n\n![chart](http://127.0.0.1:1/chart.png)"),
    say("# Plan\n\nAdd the tax."),
    say("A shorter plan."),
    third.step,
  ]);
  const web = await startWeb(project, { model });
  const tunnel = await startTunnel(web.port);
  const { page, button, sees, say: type, check } = await openPhone(`${tunnel.origin}/?token=${web.token}`);
  await sees("Nothing is running or waiting for you.");
  expect(page.url()).toBe(`${tunnel.origin}/`);
  expect(await page.context().cookies()).toEqual([]);

  expect((await project.run(["Fix the cart"], { model })).status).toBe(3);
  await sees("Needs you");
  await check("runs");
  await page.getByRole("link", { name: /Fix the cart/ }).tap();
  await page.locator(".approval .added", { hasText: "total = 2; // <img src=x>" }).waitFor();
  expect(await page.locator(".approval button").allInnerTexts()).toEqual(["Accept", "Reject"]);
  await sees("A message cancels the waiting request.");
  await sees("Approvals: Ask first");
  await check("approval");
  await page.locator("#composer").fill("Begun before the question");
  await button("Accept").tap();
  await button("Euro").waitFor();
  expect(project.read("cart.js")).toContain("total = 2");
  expect(project.events("run-start").at(-1).background).toBe(true);
  expect(await page.getByText("A message cancels").count()).toBe(0);
  await sees("This message is not your answer");
  await check("question");
  await page.locator("#composer").clear();
  await button("Euro").tap();

  // What streams while the phone is away is there once when it is back, and so is what it sent meanwhile.
  await first.write("One, ");
  await sees("One,");
  tunnel.cut();
  await sees("There is no connection.");
  await first.write("two, ");
  await type("Use tabs", "Steer now");
  await page.locator("#composer").fill("A draft");
  await check("offline");
  tunnel.restore();
  await page.locator(".queue", { hasText: "Steering" }).waitFor();
  await first.write("three.");
  await expect.poll(() => page.locator(".reply").last().innerText(), PATIENCE).toBe("One, two, three.");
  expect(await page.locator("#composer").inputValue()).toBe("A draft");

  // The server gets a message, and dies before the phone hears of it. The run goes on in its worker.
  tunnel.dropAnswers();
  await type("Round it", "Steer now");
  await expect.poll(() => project.events("queued"), PATIENCE).toHaveLength(2);
  await page.locator("#composer").fill("Another draft");
  await web.stop("SIGKILL");
  tunnel.cut();
  await startWeb(project, { model, port: web.port });
  tunnel.restore();
  await page.reload();
  await sees("One, two, three.");
  await page.getByRole("list", { name: "Being sent" }).waitFor({ state: "detached" });
  expect(await page.locator("#composer").inputValue()).toBe("Another draft");
  await first.end();
  await second.write("Four");
  await sees("Four");
  expect(project.events("user").map(({ text }) => text)).toEqual(["Fix the cart", "Use tabs", "Round it"]);

  await button("Stop").tap();
  await button("Resume").tap();
  await page.locator(".hljs-string").waitFor();
  await expect.poll(() => project.events("run-end").at(-1).status, PATIENCE).toBe("done");
  expect(await page.locator("img").count()).toBe(0);
  await type("/undo");
  await sees("Commands such as /undo do not run from this page.");
  expect(await page.locator("#composer").inputValue()).toBe("/undo");
  await check("finished");

  // A run that was watched to its end needs no review.
  await expect.poll(async () => (await web.api("runs")).json.items, PATIENCE).toEqual([]);

  // A thread that does not answer holds up no other, and its text comes back.
  const [{ id: cart }] = project.events("thread");
  let refuse;
  const error = new Promise((resolve) => (refuse = resolve));
  await page.route(`**/${cart}/intents`, async (route) => route.fulfill({ status: 409, json: { error: await error } }));
  await type("Are you there?");
  await project.run(["--agent", "plan", "-y", "--detach", "Plan the tax"], { model });
  await page.getByRole("link", { name: "Back" }).tap();
  await page.getByRole("link", { name: /Plan the tax.*Ready for review/ }).tap();
  await sees("You cannot approve a plan from this page");
  await expect.poll(async () => (await web.api("runs")).json.items, PATIENCE).toEqual([]);
  expect(await page.locator(".unseen[role=status]").textContent()).toBe("");
  await type("Make it shorter");
  await sees("A shorter plan.");
  await sees("Plan mode · Approvals:");
  const { child } = project.start(["--thread", cart, "-y", "Go on"], { model });
  onTestFinished(() => void child.kill("SIGKILL"));
  await third.write("Five");
  // A suspended process cannot tell the page its approval mode.
  if (process.platform !== "win32") child.kill("SIGSTOP");
  refuse({ code: "thread.busy", problem: "It does not answer." });
  await sees("was not delivered");
  await check("plan");
  await page.getByRole("link", { name: /was not delivered/ }).tap();
  await sees("Approvals: Open access");
  await sees("It does not answer.");
  expect(await page.locator("#composer").inputValue()).toBe("Are you there?");

  await project.run(["web", "tokens", "revoke", "all"]);
  await sees("Pair this browser");
  await check("unpaired");
});

test("a link without a token opens in a paired browser, where tasks are merged and discarded", async () => {
  const task = { approval: "auto-edits", check: "echo All good" };
  const { project, tasks, branches } = await withTasks({ tidy: task, other: task });
  const edit = (path) => [call("write_file", { path, content: "new\n" }), say(`Wrote ${path}.`)];
  const model = await scriptedModel([...edit("a.txt"), ...edit("b.txt")]);
  for (const name of ["tidy", "other"]) await tasks(["run", name], model);
  const web = await startWeb(project);
  const { id } = (await web.api("runs")).json.items.find(({ name }) => name === "tidy");
  const link = await (await (await project.open()).host.get("web-client")).linkTo(id);
  expect(link).toBe(`${web.origin}/#/runs/${id}`);

  const { body } = await fetch(`${web.origin}/api/runs/${id}/events?token=${web.token}`);
  let streamed = "";
  for await (const text of body.pipeThrough(new TextDecoderStream()))
    if ((streamed += text).includes('"events"')) break;
  expect(streamed).toContain(`"rootName":"the run's worktree"`);

  const { page, button, sees, check } = await openPhone(link);
  await page.getByLabel("The address with the token").fill(web.address);
  await button("Pair").tap();
  await sees("Wrote a.txt.");
  await sees("Review the task's work");
  expect(await page.locator("h1").innerText()).toBe("tidy");
  // A link with a wrong token leaves the pairing alone.
  await page.goto(`${web.origin}/?token=wrong#/inbox`);
  await page.getByRole("link", { name: /^tidy/ }).tap();
  await page.locator(".added", { hasText: "+new" }).waitFor();
  await page.getByText("The check passed").tap();
  await check("task");
  expect((await web.api(`runs/${id}/merge`, { commit: "0".repeat(40) })).status).toBe(409);
  await button("Merge").tap();
  await sees(/^Merged /);
  expect(project.read("a.txt")).toBe("new\n");

  await page.getByRole("link", { name: "Back" }).tap();
  await page.getByRole("link", { name: /^other/ }).tap();
  await button("Discard…").tap();
  await button("Delete").tap();
  await sees(/^Discarded /);
  expect([branches(), project.has("b.txt")]).toEqual([[], false]);
  // The thread outlives its checkout.
  await page.goto(link);
  await sees("Wrote a.txt.");
  await page.goto(`${web.origin}/#/runs/missing`);
  await sees('There is no thread "missing".');
});
