// Files as editors, web pages and chat replies leave them.
import { expect, test } from "vitest";
import { tempProject } from "../support/project.ts";

async function agentsIn(home) {
  const { workspace } = await tempProject({}, { home }).open();
  const found = (await workspace.contributions("agents")).filter(({ source }) => source === "user");
  return { agents: found.map(({ data }) => data), problems: await workspace.problems("agents") };
}

test.for([
  ["agents/a.yaml", "description: Docs\ntools:\n  - read_file\n"],
  ["agents/a.md", "---\ndescription: Docs\npermission:\n  edit: deny\n---\nHi"],
])("no-break spaces in %s read as plain ones", async ([path, text]) => {
  const plain = await agentsIn({ [path]: text });
  expect(plain.agents).toHaveLength(1);
  expect(await agentsIn({ [path]: text.replaceAll(" ", "\u00a0") })).toEqual(plain);
});

test.for([
  ["```yaml\ndescription: Docs\n```\n", "Markdown code block"],
  ["", "The file is empty"],
])("an agent file of %j is refused with its cause", async ([text, cause]) =>
  expect(await agentsIn({ "agents/a.yaml": text })).toMatchObject({
    agents: [],
    problems: [{ message: expect.stringContaining(cause) }],
  }),
);

test.for([
  ['```json\n{"maxSteps": 5}\n```', "Markdown code block"],
  ["{“maxSteps”: 5}", "curly quotes"],
  ['{\n\u00a0\u00a0"maxSteps": 5}', "no-break spaces"],
])("settings of %j are refused with their cause", async ([text, cause]) =>
  expect((await tempProject({}, { home: { "settings.json": text } }).run(["Go"])).stderr).toContain(cause),
);

test(".sleepycodeignore holds with any line ends, and is named when it cannot be read", async () => {
  const project = tempProject();
  const paths = await (await project.open()).workspace.get("paths");
  for (const end of ["\r", "\r\n", " \n"]) {
    project.write({ ".sleepycodeignore": `\ufeffa.txt${end}b.txt${end}` });
    expect(["a.txt", "b.txt", "c.txt"].map((name) => paths.classify(name).class)).toEqual([
      "ignored",
      "ignored",
      "workspace",
    ]);
  }
  project.write({ ".sleepycodeignore": Buffer.from("\ufeffa.txt", "utf16le") });
  expect(() => paths.classify("a.txt")).toThrow(/\.sleepycodeignore: .*Save it as UTF-8/);
});
