import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { FileKind, Manifest } from "../kernel/contracts/kernel.ts";
import type { JsonSchema, Problem } from "../kernel/contracts/problems.ts";
import type { SettingSchema } from "../kernel/contracts/settings.ts";
import { parseYaml, readText } from "../kernel/util/documents.ts";
import { formatProblem } from "../kernel/util/errors.ts";
import { ManifestReader } from "../kernel/manifests.ts";
import { expand } from "../kernel/util/patterns.ts";
import type { KernelSchemas, PointSpec, Product } from "../kernel/product.ts";
import { Validator } from "../kernel/util/validation.ts";
import { readMarkdown } from "../plugins/support/front-matter/read.ts";
import { dataOf } from "../plugins/extensions/skills/skill-file.ts";

export const ROOT: string = fileURLToPath(new URL("..", import.meta.url)).replace(/[\\/]$/, "");

export interface BuiltIns {
  schemas: KernelSchemas;
  /** Sorted by id, which is the order in which the kernel loads them. */
  manifests: Manifest[];
  /** Each plugin's source folder, such as `plugins/engine/loop`, by id. */
  folders: Map<string, string>;
  points: Map<string, PointSpec>;
  settings: Record<string, SettingSchema>;
  files: Product["files"];
}

export function readJson<Value>(path: string): Value {
  return JSON.parse(readFileSync(`${ROOT}/${path}`, "utf8")) as Value;
}

function pluginFolders(): Map<string, string> {
  const folders = expand(ROOT, "plugins/*/*/plugin.yaml").map((path) =>
    relative(ROOT, dirname(path)).replaceAll(sep, "/"),
  );
  return new Map(folders.map((folder) => [basename(folder), folder] as const).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Reads the built-in plugins and YAML files with the kernel's own readers, and fails on any problem. */
export async function readBuiltIns(): Promise<BuiltIns> {
  const { $id: _id, ...metaSchema } = createRequire(import.meta.url)(
    "ajv/dist/refs/json-schema-draft-07.json",
  ) as JsonSchema;
  const schemas: KernelSchemas = {
    manifest: readJson("schemas/plugin.schema.json"),
    points: {
      fileKinds: { schema: readJson("schemas/file-kind.schema.json"), code: true, dataKey: "format" },
      policySettings: {
        schema: readJson("schemas/policy-settings.schema.json"),
        additive: true,
        restricts: ["settings"],
      },
      workspaceOrigins: { schema: readJson("schemas/workspace-origin.schema.json"), code: true },
    },
    schema: metaSchema,
    settings: readJson("schemas/kernel-settings.json"),
  };
  const validator = new Validator(new Map());
  const reader = new ManifestReader(validator, schemas);
  const folders = pluginFolders();
  const manifestFiles = await Promise.all(
    [...folders.values()].map((folder) => reader.read(join(ROOT, folder, "plugin.yaml"))),
  );
  const manifests = manifestFiles.flatMap(({ manifest }) => manifest ?? []);
  const points = reader.pointsOf(manifests);
  for (const file of manifestFiles) await reader.checkContributions(file, points);
  const problems: Problem[] = manifestFiles.flatMap((file) => file.problems);

  const files: Product["files"] = {};
  const kinds = manifests.flatMap(({ contributes }) => contributes?.fileKinds ?? []) as unknown as FileKind[];
  for (const kind of kinds.filter(({ format }) => format)) {
    for (const path of kind.patterns
      .filter((pattern) => !/^[~.]\//.test(pattern))
      .flatMap((pattern) => expand(ROOT, pattern))) {
      const document = await parseYaml(readText(path));
      const read = await validator.read(points.get(kind.point)?.schema ?? {}, document.value, { path, document });
      problems.push(...read.problems);
      files[relative(ROOT, path).replaceAll(sep, "/")] = read.value as Record<string, unknown>;
    }
  }
  // Every launch lists the skills, and must not need the YAML parser for ours.
  for (const path of expand(ROOT, "skills/*/SKILL.md"))
    files[relative(ROOT, path).replaceAll(sep, "/")] = {
      ...dataOf(readMarkdown(readText(path)), basename(dirname(path))),
    };
  if (problems.length)
    throw new Error(`The built-in plugins have problems:\n${problems.map(formatProblem).join("\n")}`);
  const settings = Object.fromEntries(
    [schemas.settings, ...manifests.map((manifest) => manifest.settings ?? {})].flatMap((each) => Object.entries(each)),
  );
  return { schemas, manifests, folders, points, settings, files };
}
