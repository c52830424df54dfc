import { expect, test } from "vitest";
import { plugin } from "../../../support/plugins.ts";
import { tempProject } from "../../../support/project.ts";

const declared = [
  {
    name: "pets add",
    description: "d",
    arguments: [{ name: "name", required: true }],
    options: [{ name: "kind", description: "d", placeholder: "KIND" }],
  },
  { name: "note", description: "d", arguments: [{ name: "text", rest: true }] },
];
const body =
  'for (const name of ["pets add", "note"]) context.bind("commands", name, async ({ args, options, text }) => ({ json: { args, options: { ...options }, text } }));';

async function slash(line) {
  const { workspace } = await tempProject(
    {},
    { home: plugin("pets", { contributes: { commands: declared } }, body) },
  ).open();
  return (await workspace.get("commands")).runSlash(line, { workspace }).then(
    (result) => result?.json,
    (error) => error.message,
  );
}

test.each([
  [
    '/Pets add "Mr Sleepy" --kind cat',
    { args: ["Mr Sleepy"], options: { kind: "cat" }, text: '"Mr Sleepy" --kind cat' },
  ],
  [
    "/note don't use --force\nplease",
    { args: ["don't", "use", "--force", "please"], options: {}, text: "don't use --force\nplease" },
  ],
  ["/etc/hosts is wrong", undefined],
  ["/health returns 500", undefined],
  ["/logs returns 500", undefined],
  ["/ntoe buy milk", expect.stringMatching(/Did you mean "\/note".*To send it as a message/)],
  ["/health", expect.stringContaining("To send it as a message")],
  ["/pets", '"pets" needs a subcommand. Available subcommands: add.'],
  ["/pets add", '"pets add" needs the <name> argument. Usage: pets add <name> [--kind KIND]'],
  ["/pets add a --knid cat", expect.stringContaining('Did you mean "--kind"')],
  ["/pets add a --kind", expect.stringContaining("--kind needs a value")],
  ["/pets add a b", expect.stringContaining('does not take the argument "b"')],
  ["/nute", expect.stringContaining('Did you mean "/note"')],
])("%j", async (line, expected) => {
  expect(await slash(line)).toEqual(expected);
});
