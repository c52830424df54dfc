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

/** V8 is fastest with JSON that is in a file of its own and has only ASCII characters. */
function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /[^ -~]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function withoutPointSchemas({ points, ...manifest }: Manifest): object {
  const entries = Object.entries(points ?? {}).map(([name, { schema: _schema, ...point }]) => [name, point] as const);
  return { ...manifest, points: points && Object.fromEntries(entries) };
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
  const checksOf = (arePoints: boolean): string =>
    used
      .filter(([name]) => name.endsWith("-points") === arePoints)
      .map(
        ([name, located]) =>
          `addChecks([${located.map(([expression]) => expression).join(", ")}], () => import("./checks/${name}.cjs"));`,
      )
      .join("\n");
  const plugins = manifests.map(
    ({ id, main }, index) =>
      `{ manifest: manifests[${index}], folder: "${folders.get(id)}"${main ? `, load: () => import("../${folders.get(id)}/${main}")` : ""} }`,
  );
  // The points' schemas are a fifth of the manifests, and are needed only to check or edit a user's own files.
  const points = manifests.flatMap((manifest) => Object.entries(manifest.points ?? {}));
  const pointSchemas = Object.fromEntries(points.map(([name, { schema }]) => [name, schema]));
  return {
    ...Object.fromEntries(used.map(([name, located]) => [`generated/checks/${name}.cjs`, validatorModule(located)])),
    "generated/product.d.ts": 'export const product: import("../kernel/product.ts").Product;\n',
    "generated/assets/built-ins.json": asciiJson({ schemas, manifests: manifests.map(withoutPointSchemas), files }),
    "generated/assets/point-schemas.json": asciiJson(pointSchemas),
    "generated/product.js": `import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
const { schemas, manifests, files } = JSON.parse(readFileSync(join(__dirname, "built-ins.json"), "utf8"));
const precompiled = new Map();
const addChecks = (checked, load) =>
  checked.forEach((schema, index) => precompiled.set(schema, () => load().then((module) => module.default["check" + index])));
${checksOf(false)}
let pointSchemas;
function schemaOf(point) {
  if (!pointSchemas) {
    pointSchemas = createRequire(__filename)("./point-schemas.json");
    ${checksOf(true)}
  }
  return pointSchemas[point];
}
for (const { points } of manifests)
  for (const name in points) Object.defineProperty(points[name], "schema", { enumerable: true, get: () => schemaOf(name) });
export const product = {
  version: ${JSON.stringify(readJson<{ version: string }>("package.json").version)},
  schemas,
  files,
  plugins: [\n${plugins.join(",\n")}],
  precompiled,
};
`,
  };
}
