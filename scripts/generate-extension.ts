import type { CommandData } from "../kernel/contracts/commands.ts";
import type { EditorActionData, EditorViewData } from "../kernel/contracts/editor.ts";
import type { FileKind } from "../kernel/contracts/kernel.ts";
import type { PageData } from "../kernel/contracts/pages.ts";
import { editorId } from "../plugins/vscode/ui-vscode/ids.ts";
import { type BuiltIns, readJson } from "./built-ins.ts";
import { editorSetting } from "./editor-setting.ts";
import { jsonFileSchemas } from "./json-file-schemas.ts";

const NAME = "SleepyCode";
const MEDIA = "plugins/vscode/ui-vscode/media";
const ICON = `${MEDIA}/moon.svg`;

function contributed<Data>({ manifests }: BuiltIns, point: string): Data[] {
  return manifests.flatMap(({ contributes }) => contributes?.[point] ?? []) as Data[];
}

/** The editor's own actions, and the engine's palette commands that none of them replaces. */
function paletteActions(builtIns: BuiltIns): EditorActionData[] {
  const actions = contributed<EditorActionData>(builtIns, "editorActions");
  const taken = new Set(actions.flatMap(({ name, slash }) => [name, slash]));
  const commands = contributed<CommandData>(builtIns, "commands")
    .filter(({ name, surfaces }) => surfaces?.includes("palette") && !taken.has(name))
    .map(({ name, title, description }) => ({
      name,
      title: title ?? description,
      // It stays a command, for the key bindings that name it.
      ...(actions.some(({ replaces }) => replaces === name) && { when: "false" }),
    }));
  return [...actions, ...commands];
}

function viewsIn(builtIns: BuiltIns, wanted: EditorViewData["place"]): object[] {
  return contributed<EditorViewData>(builtIns, "editorViews")
    .filter(({ place = "views" }) => place === wanted)
    .sort((a, b) => (a.order ?? 0) - (b.order ?? 0))
    .map(({ name, title, type, when, visibility, size }) => ({
      id: editorId(name),
      name: title,
      icon: ICON,
      type,
      when,
      visibility,
      initialSize: size,
    }));
}

/** What a tree shows while the agent is off. */
function welcomes(builtIns: BuiltIns): object[] {
  const texts = {
    restricted: "SleepyCode is off in Restricted Mode.\n[Manage Workspace Trust](command:workbench.trust.manage)",
    "no-folder": `SleepyCode needs a folder to work in.\n[Open Folder](command:vscode.openFolder)\n[Set Working Directory](command:${editorId("setWorkingDirectory")})`,
  };
  return contributed<EditorViewData>(builtIns, "editorViews")
    .filter(({ type }) => type === "tree")
    .flatMap(({ name }) =>
      Object.entries(texts).map(([blocker, contents]) => ({
        view: editorId(name),
        contents,
        when: `sleepycode.blocker == '${blocker}'`,
      })),
    );
}

/** The events by which VS Code asks for the tabs that it has restored. */
function restoringEvents(builtIns: BuiltIns): string[] {
  const tabs = contributed<EditorViewData>(builtIns, "editorViews").filter(
    ({ place, type }) => place === "editor" && type === "webview",
  );
  const pages = new Set([...tabs, ...contributed<PageData>(builtIns, "pages")].map(({ name }) => name));
  return ["onFileSystem:sleepycode-text", ...["thread", ...pages].map((name) => `onWebviewPanel:${editorId(name)}`)];
}

/** Where an action is listed, with `view` and `row` spelled out. */
function placesOf(action: EditorActionData, order: number): NonNullable<EditorActionData["menus"]> {
  const { name, icon, when, view, row, menus = [] } = action;
  const places = [...menus];
  if (view)
    places.push({
      menu: "view/title",
      when: `view == ${editorId(view)}`,
      group: `${icon ? "navigation" : "more"}@${order}`,
    });
  for (const group of row ? ["verbs", ...(icon ? ["inline"] : [])] : [])
    places.push({ menu: "view/item/context", when: `viewItem =~ /\\b${name}\\b/`, group: `${group}@${order}` });
  if (when || row) places.push({ menu: "commandPalette", when: when ?? "false" });
  return places;
}

function menusOf(actions: EditorActionData[]): Record<string, object[]> {
  const menus: Record<string, object[]> = {};
  for (const [order, action] of actions.entries())
    for (const { menu, ...item } of placesOf(action, order))
      (menus[menu] ??= []).push({ command: editorId(action.name), ...item });
  return menus;
}

/** Which of our schemas checks which of the user's files, and the schemas of the points that files contribute to. */
function validation(builtIns: BuiltIns): { json: object[]; yaml: object[]; files: Record<string, string> } {
  const kinds = contributed<FileKind>(builtIns, "fileKinds").filter(({ format }) => format);
  const own = Object.entries(jsonFileSchemas(builtIns));
  const associations = [
    ...own.map(([name]) => ({ url: `./schemas/files/${name}`, patterns: [name] })),
    { url: "./schemas/settings.schema.json", patterns: ["settings.json"] },
    { url: "./schemas/plugin.schema.json", patterns: ["plugins/*/plugin.yaml"] },
    ...kinds.map(({ point, patterns }) => ({ url: `./schemas/points/${point}.json`, patterns })),
  ];
  const endingIn = (extension: RegExp): object[] =>
    associations.flatMap(({ url, patterns }) =>
      patterns
        .filter((pattern) => extension.test(pattern) && !/^[~.]\//.test(pattern))
        .map((pattern) => ({ fileMatch: `**/.sleepycode/${pattern}`, url })),
    );
  const files = kinds.map(({ point }): [string, string] => [
    `generated/assets/schemas/points/${point}.json`,
    JSON.stringify(builtIns.points.get(point)?.schema),
  ]);
  for (const [name, schema] of own) files.push([`generated/assets/schemas/files/${name}`, JSON.stringify(schema)]);
  return { json: endingIn(/\.json$/), yaml: endingIn(/ya?ml\}?$/), files: Object.fromEntries(files) };
}

/** The package.json that makes dist a VS Code extension. */
export function extensionFiles(builtIns: BuiltIns): Record<string, string> {
  const { name, version, description, license, repository, engines } = readJson<{
    [field: string]: unknown;
    engines: { vscode: string };
  }>("package.json");
  const actions = paletteActions(builtIns);
  const ids = actions.map((action) => editorId(action.name));
  const repeated = ids.find((id, index) => ids.indexOf(id) !== index);
  if (repeated) throw new Error(`An editor action and a palette command are both ${repeated}. Rename one.`);
  const settings = Object.entries(builtIns.settings).filter(([key]) => key !== "version");
  const { json, yaml, files } = validation(builtIns);
  const manifest = {
    name,
    displayName: NAME,
    publisher: "sleepycode",
    version,
    description,
    license,
    repository,
    icon: `${MEDIA}/icon.png`,
    categories: ["AI", "Chat"],
    engines: { vscode: engines.vscode },
    main: "./extension.cjs",
    extensionKind: ["workspace"],
    // Settings are written through to the home whether or not the chat is opened.
    activationEvents: ["onStartupFinished", ...restoringEvents(builtIns)],
    capabilities: {
      untrustedWorkspaces: { supported: "limited", description: "The agent is off in Restricted Mode." },
      virtualWorkspaces: { supported: false, description: "The agent needs files on a disk." },
    },
    contributes: {
      viewsContainers: {
        secondarySidebar: [{ id: "sleepycode", title: NAME, icon: ICON }],
        activitybar: [{ id: "sleepycode-views", title: NAME, icon: ICON }],
      },
      views: { sleepycode: viewsIn(builtIns, "chat"), "sleepycode-views": viewsIn(builtIns, "views") },
      viewsWelcome: welcomes(builtIns),
      commands: actions.map(({ name, title, icon }) => ({
        command: editorId(name),
        title,
        category: NAME,
        icon: icon && `$(${icon})`,
      })),
      menus: menusOf(actions),
      keybindings: actions.flatMap(({ name, key }) =>
        key ? [{ command: editorId(name), key: key.press, mac: key.press.replace("ctrl", "cmd"), when: key.when }] : [],
      ),
      configuration: {
        title: NAME,
        properties: Object.fromEntries(settings.map(([key, schema]) => [`sleepycode.${key}`, editorSetting(schema)])),
      },
      languages: [{ id: "jsonc", filenamePatterns: ["**/.sleepycode/*.json"] }],
      jsonValidation: json,
      yamlValidation: yaml,
    },
  };
  return { ...files, "generated/assets/package.json": JSON.stringify(manifest, null, 2) };
}
