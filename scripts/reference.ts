import { type CommandData, DEFAULT_SURFACES } from "../kernel/contracts/commands.ts";
import type { SettingSchema } from "../kernel/contracts/settings.ts";
import type { BuiltIns } from "./built-ins.ts";
import { code, table } from "./markdown.ts";

function settingRows(schemas: Record<string, SettingSchema>, prefix = ""): (string | undefined)[][] {
  return Object.entries(schemas).flatMap(([key, schema]) => {
    const ways = [
      ...(schema["x-flags"] ?? []).map(({ name }) => `--${name}`),
      ...(schema["x-env"] ? [schema["x-env"]] : []),
    ];
    const notes = [
      schema.description,
      ways.length ? `Also ${ways.map(code).join(", ")}.` : "",
      schema["x-scope"] === "user" ? "Cannot be set in workspace settings." : "",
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
  surfaces = DEFAULT_SURFACES,
}: CommandData): string[] {
  const words = declared.map((each) => (each.required ? `<${each.name}>` : `[${each.name}]`));
  const flags = options.map((each) => `[--${each.name}${each.placeholder ? ` ${each.placeholder}` : ""}]`);
  return [code([name, ...words, ...flags].join(" ")), surfaces.join(", "), description];
}

/** The text of docs/reference.md. */
export function reference({ manifests, settings }: BuiltIns): string {
  const contributed = (point: string): Record<string, unknown>[] =>
    manifests.flatMap(({ contributes }) => contributes?.[point] ?? []);
  const sections = [
    "# Reference\n\nEvery command, setting, plugin and extension point. `npm run docs` generates this page from the plugins' manifests.\n\nA `cli` command runs in a shell, as `sleepycode doctor`. A `slash` command runs in a chat, as `/doctor`. A `palette` command is in the VS Code Command Palette.",
    table(
      "Commands",
      ["Command", "Available in", "Description"],
      (contributed("commands") as unknown as CommandData[]).map(commandRow),
    ),
    table("Settings", ["Key", "Default", "Meaning"], settingRows(settings)),
    table(
      "Plugins",
      ["Plugin", "Description", "Services"],
      manifests.map(({ id, description, provides = [] }) => [code(id), description, provides.map(code).join(", ")]),
    ),
    table(
      "Extension points",
      ["Point", "Defined by", "What a contribution adds"],
      manifests.flatMap(({ id, points = {} }) =>
        Object.entries(points).map(([name, point]) => [code(name), code(id), point.description]),
      ),
    ),
  ];
  return `${sections.join("\n\n")}\n`;
}
