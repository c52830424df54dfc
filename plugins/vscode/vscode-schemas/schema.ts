import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import picomatch from "picomatch";
import { FILE_KINDS, type Host, type Workspace } from "#kernel/contracts/kernel";
import { ITEM } from "./outline.ts";

export interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  const?: unknown;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  definitions?: Record<string, Schema>;
}

/** The schemas that may describe the value at `path`. */
export function schemasAt(root: Schema, path: string[]): Schema[] {
  const expand = (schema: Schema | boolean | undefined): Schema[] => {
    if (typeof schema !== "object") return [];
    const { $ref, anyOf = [], oneOf = [], allOf = [] } = schema;
    return [
      schema,
      ...[root.definitions?.[$ref?.split("/").at(-1) ?? ""], ...anyOf, ...oneOf, ...allOf].flatMap(expand),
    ];
  };
  return path.reduce(
    (schemas, key) =>
      schemas.flatMap(({ items, properties, additionalProperties }) =>
        expand(key === ITEM ? items : (properties?.[key] ?? additionalProperties)),
      ),
    expand(root),
  );
}

/** From the plugins that are loaded, so that the points of the user's own are covered too. */
export async function schemaOfFile(file: string, host: Host, workspace: Workspace): Promise<Schema | undefined> {
  const names = [host.home, join(workspace.configRoot, ".sleepycode")].map((folder) =>
    relative(folder, file).replaceAll("\\", "/"),
  );
  const matches = (patterns: string[]): boolean =>
    names.some((name) => picomatch.isMatch(name, patterns, { nocase: true }));
  const points = new Map(
    workspace
      .plugins()
      .flatMap(({ manifest }) =>
        Object.entries(manifest?.points ?? {}).map(
          ([name, point]) => [name, point as { description?: string; schema?: Schema }] as const,
        ),
      ),
  );
  if (!matches(["plugins/*/plugin.yaml"])) {
    const kind = (await workspace.contributions(FILE_KINDS)).find(
      ({ data }) => data.format === "yaml" && matches(data.patterns),
    );
    return kind && points.get(kind.data.point)?.schema;
  }
  const manifest = JSON.parse(readFileSync(join(host.productRoot, "schemas", "plugin.schema.json"), "utf8")) as Schema;
  const properties = Object.fromEntries(
    [...points].map(([name, { description, schema }]) => [name, { description, type: "array", items: schema }]),
  );
  return {
    ...manifest,
    properties: { ...manifest.properties, contributes: { ...manifest.properties?.contributes, properties } },
  };
}
