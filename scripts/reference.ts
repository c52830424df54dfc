// Prints docs/reference.md from the manifests.
import type { CommandData } from "../kernel/contracts/commands.ts";
import type { SettingSchema } from "../kernel/contracts/settings.ts";
import { readBuiltIns } from "./built-ins.ts";

const code = (text: string): string => `\`${text}\``;

function table(title: string, heads: string[], rows: (string | undefined)[][]): string {
  const line = (cells: (string | undefined)[]): string =>
    `| ${cells.map((cell = "") => cell.replaceAll("|", "\\|").replace(/\s+/g, " ").trim()).join(" | ")} |`;
  const sorted = rows.toSorted(([a = ""], [b = ""]) => (a < b ? -1 : 1));
  return [`## ${title}`, "", line(heads), line(heads.map(() => "---")), ...sorted.map(line)].join("\n");
}

function settingRows(schemas: Record<string, SettingSchema>, prefix = ""): (string | undefined)[][] {
  return Object.entries(schemas).flatMap(([key, schema]) => {
    const ways = [
      ...(schema["x-flags"] ?? []).map(({ name }) => `--${name}`),
      ...(schema["x-env"] ? [schema["x-env"]] : []),
    ];
    const notes = [
      schema.description,
      ways.length ? `Also ${ways.map(code).join(", ")}.` : "",
      schema["x-scope"] === "user" ? "Never taken from a workspace." : "",
    ];
    const row = [
      code(prefix + key),
      schema.default === undefined ? "" : code(JSON.stringify(schema.default)),
      notes.join(" "),
    ];
    return [row, ...settingRows(schema.properties ?? {}, `${prefix}${key}.`)];
  });
}

function commandRow({
  name,
  description,
  arguments: declared = [],
  options = [],
  surfaces = ["cli", "slash"],
}: CommandData): string[] {
  const words = declared.map((each) => (each.required ? `<${each.name}>` : `[${each.name}]`));
  const flags = options.map((each) => `[--${each.name}${each.placeholder ? ` ${each.placeholder}` : ""}]`);
  return [code([name, ...words, ...flags].join(" ")), surfaces.join(", "), description];
}

const { manifests, settings } = await readBuiltIns();
const contributed = (point: string): Record<string, unknown>[] =>
  manifests.flatMap(({ contributes }) => contributes?.[point] ?? []);
const sections = [
  "# Reference\n\nGenerated from the plugins' manifests by `npm run docs`.",
  table(
    "Commands",
    ["Command", "Where", "Does"],
    (contributed("commands") as unknown as CommandData[]).map(commandRow),
  ),
  table("Settings", ["Key", "Default", "Meaning"], settingRows(settings)),
  table(
    "Plugins",
    ["Plugin", "Does", "Services"],
    manifests.map(({ id, description, provides = [] }) => [code(id), description, provides.map(code).join(", ")]),
  ),
  table(
    "Extension points",
    ["Point", "Opened by", "A contribution is"],
    manifests.flatMap(({ id, points = {} }) =>
      Object.entries(points).map(([name, point]) => [code(name), code(id), point.description]),
    ),
  ),
];
process.stdout.write(`${sections.join("\n\n")}\n`);
