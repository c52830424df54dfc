import { Ajv } from "ajv";
import standalone from "ajv/dist/standalone/index.js";
import { AJV_OPTIONS } from "../kernel/util/compile.ts";
import type { Manifest } from "../kernel/contracts/kernel.ts";
import { type BuiltIns, readJson } from "./built-ins.ts";

/** A schema, and the expression that finds that very object in the generated module. */
type Located = [expression: string, schema: unknown];

function locate(
  base: string,
  values: object | undefined,
  pick: (value: never) => [string, unknown] = (value) => ["", value],
): Located[] {
  return Object.entries(values ?? {}).map(([key, value]) => {
    const [suffix, schema] = pick(value as never);
    return [`${base}[${JSON.stringify(key)}]${suffix}`, schema];
  });
}

/** A plugin's schemas, in one chunk for each moment at which they are needed. */
function schemasOf(manifest: Manifest, base: string, { points }: BuiltIns): Record<string, Located[]> {
  const inputs = Object.entries(manifest.contributes ?? {}).flatMap(([point, items]) =>
    (points.get(point)?.schemaKeys ?? []).flatMap((key) =>
      locate(`${base}.contributes.${point}`, items, (item: Record<string, unknown>) => [`.${key}`, item[key]]),
    ),
  );
  // The validator of a list or an object is long, and a launch needs it only if the user has set that very setting.
  const settings: Record<string, Located[]> = {};
  for (const [key, schema] of Object.entries(manifest.settings ?? {})) {
    const isSimple = ["boolean", "integer", "number", "string"].includes(String(schema.type)) || "enum" in schema;
    const chunk = `${manifest.id}-settings${isSimple ? "" : `-${key}`}`;
    (settings[chunk] ??= []).push(...locate(`${base}.settings`, { [key]: schema }));
  }
  return {
    ...settings,
    [`${manifest.id}-points`]: locate(`${base}.points`, manifest.points, (point: { schema: unknown }) => [
      ".schema",
      point.schema,
    ]),
    [`${manifest.id}-inputs`]: inputs.filter(([, schema]) => schema),
  };
}

function validatorModule(schemas: Located[]): string {
  const ajv = new Ajv({ ...AJV_OPTIONS, code: { source: true } });
  const names = schemas.map(([, schema], index) => (ajv.addSchema(schema as object, `check${index}`), `check${index}`));
  return standalone.default(ajv, Object.fromEntries(names.map((name) => [name, name])));
}

/** The module that hands the kernel its built-in plugins, and their validators as lazy chunks. */
export function productFiles(builtIns: BuiltIns): Record<string, string> {
  const { schemas, manifests, folders, files } = builtIns;
  const chunks: Record<string, Located[]> = {
    manifest: [
      ["schemas.manifest", schemas.manifest],
      ["schemas.schema", schemas.schema],
      ...locate("schemas.points", schemas.points, (point: { schema: unknown }) => [".schema", point.schema]),
    ],
    "kernel-settings": locate("schemas.settings", schemas.settings),
  };
  for (const [index, manifest] of manifests.entries())
    Object.assign(chunks, schemasOf(manifest, `manifests[${index}]`, builtIns));
  const used = Object.entries(chunks).filter(([, located]) => located.length);
  const checks = used.map(
    ([name, located]) =>
      `...checks([${located.map(([expression]) => expression).join(", ")}], () => import("./checks/${name}.cjs"))`,
  );
  const plugins = manifests.map(
    ({ id, main }, index) =>
      `{ manifest: manifests[${index}], folder: "${folders.get(id)}"${main ? `, load: () => import("../${folders.get(id)}/${main}")` : ""} }`,
  );
  // Every launch reads this. V8 is fastest with JSON that is in a file of its own and has only ASCII characters.
  const data = JSON.stringify({ schemas, manifests, files }).replace(
    /[^ -~]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return {
    ...Object.fromEntries(used.map(([name, located]) => [`generated/checks/${name}.cjs`, validatorModule(located)])),
    "generated/product.d.ts": 'export const product: import("../kernel/product.ts").Product;\n',
    "generated/assets/built-ins.json": data,
    "generated/product.js": `import { readFileSync } from "node:fs";
import { join } from "node:path";
const { schemas, manifests, files } = JSON.parse(readFileSync(join(__dirname, "built-ins.json"), "utf8"));
const checks = (checked, load) =>
  checked.map((schema, index) => [schema, () => load().then((module) => module.default["check" + index])]);
export const product = {
  version: ${JSON.stringify(readJson<{ version: string }>("package.json").version)},
  schemas,
  files,
  plugins: [\n${plugins.join(",\n")}],
  precompiled: new Map([\n${checks.join(",\n")}]),
};
`,
  };
}
