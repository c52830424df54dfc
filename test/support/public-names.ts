// Every name in a built checkout that users' scripts, settings, key bindings and plugins can depend on.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parse } from "yaml";

const read = (path) => fs.readFileSync(path, "utf8");
const captures = (text, pattern) => [...text.matchAll(pattern)].map(([, name]) => name);

const filesIn = (folder, pattern) =>
  fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => pattern.test(path))
    .map((path) => join(folder, path));

/** The keys and choices that a JSON Schema accepts, such as `permissions.deny` and `approvalMode=ask`. */
function keysOf(schema, path) {
  if (typeof schema !== "object") return [];
  return [
    ...(schema.enum ?? []).map((choice) => `${path}=${choice}`),
    ...Object.entries(schema.properties ?? {}).flatMap(([key, inner]) => [
      `${path}.${key}`,
      ...keysOf(inner, `${path}.${key}`),
    ]),
    ...[schema.items, schema.additionalProperties].flatMap((inner) => keysOf(inner, `${path}.*`)),
  ];
}

/** A declaration file's exports, and the members of its interfaces. */
function declaredIn(text, module) {
  const blocks = [...text.matchAll(/^export interface (\w+)[^\n]*\{\n(.*?)^\}/gms)];
  return [
    ...captures(text, /^export (?:declare )?(?:const|function|class|type|interface) (\w+)/gm),
    ...captures(text, /^export (?:type )?\{([^}]*)\}/gm).flatMap((list) => list.match(/\w+(?=\s*(?:,|$))/g) ?? []),
    ...blocks.flatMap(([, name, body]) =>
      captures(body, /^ {4}(?:readonly )?"?([\w-]+)"?\??[:(<]/gm).map((member) => `${name}.${member}`),
    ),
  ].map((name) => `${module} ${name}`);
}

function commandNames({ name, surfaces = ["cli", "slash"], options = [] }) {
  return [...surfaces.map((surface) => `${name} (${surface})`), ...options.map((option) => `${name} --${option.name}`)];
}

function globalFlags(dist) {
  const home = fs.mkdtempSync(join(tmpdir(), "sleepycode-"));
  try {
    const env = { ...process.env, HOME: home, USERPROFILE: home, SLEEPYCODE_HOME: home };
    const help = execFileSync(process.execPath, [join(dist, "cli.cjs"), "--help"], {
      cwd: home,
      env,
      encoding: "utf8",
    });
    return captures(help, /^ +(-.*?)(?: {2}|$)/gm).flatMap((line) => line.match(/(?<![\w-])--?[a-z][\w-]*/gi));
  } finally {
    fs.rmSync(home, { recursive: true, force: true });
  }
}

export function publicNames(root) {
  const dist = join(root, "dist");
  const manifests = filesIn(join(dist, "plugins"), /plugin\.yaml$/).map((path) => parse(read(path)));
  const contributed = (point) => manifests.flatMap(({ contributes }) => contributes?.[point] ?? []);
  const settings = JSON.parse(read(join(dist, "schemas/settings.schema.json")));
  const editor = JSON.parse(read(join(dist, "package.json"))).contributes;
  const source = ["kernel", "plugins"].flatMap((top) => filesIn(join(root, top), /\.tsx?$/).map(read)).join("\n");
  const names = {
    plugins: manifests.map(({ id }) => id),
    services: manifests.flatMap(({ provides = [] }) => provides),
    points: manifests.flatMap(({ points = {} }) => Object.keys(points)),
    commands: contributed("commands").flatMap(commandNames),
    flags: globalFlags(dist),
    settings: keysOf(settings, "settings"),
    variables: Object.values(settings.properties).flatMap((schema) => schema["x-env"] ?? []),
    tools: contributed("tools").flatMap(({ name, input }) => [name, ...keysOf(input, name)]),
    files: filesIn(join(dist, "schemas"), /(?<!settings)\.schema\.json$/).flatMap((path) =>
      keysOf(JSON.parse(read(path)), basename(path, ".schema.json")),
    ),
    errorCodes: captures(
      source,
      /"((?:config|usage|paused)\.[a-z-]+|(?<=code: "|const [A-Z_]+ = ")[a-z-]+\.(?!json|md|ya?ml|log|txt|cjs|exe)[a-z-]+)"/g,
    ),
    editor: [
      ...editor.commands.map(({ command }) => command),
      ...Object.values(editor.views).flatMap((views) => views.map(({ id }) => id)),
      // Other code reaches a view only by this command, which now opens the page that has replaced the view.
      ...editor.commands.flatMap(({ command }) => /^(.*)\.focus$/.exec(command)?.[1] ?? []),
      ...[editor.configuration].flat().flatMap(({ properties }) => Object.keys(properties)),
    ],
    exports: ["library", "testing"].flatMap((entry) =>
      Object.keys(createRequire(import.meta.url)(join(dist, `${entry}.cjs`))).map((name) => `${entry} ${name}`),
    ),
    types: filesIn(join(dist, "types"), /(?:contracts.[\w-]+|library|testing)\.d\.ts$/).flatMap((path) =>
      declaredIn(read(path), basename(path, ".d.ts")),
    ),
  };
  return Object.fromEntries(Object.entries(names).map(([kind, list]) => [kind, [...new Set<string>(list)].sort()]));
}
