import { basename } from "node:path";
import { compile, type JSONSchema } from "json-schema-to-typescript";
import { expand } from "../kernel/util/patterns.ts";
import { type BuiltIns, readJson, ROOT } from "./built-ins.ts";

function closedObject(title: string, properties: Record<string, unknown>, required: string[]): object {
  return { title, type: "object", additionalProperties: false, properties, required };
}

/** TypeScript types for each file in schemas/, for the built-in settings and for the built-in tools' inputs. */
export async function typeFiles({ settings, manifests }: BuiltIns): Promise<Record<string, string>> {
  const tools = manifests.flatMap(({ contributes }) => contributes?.tools ?? []);
  const inputs = Object.fromEntries(tools.map(({ name, input }) => [name, input]));
  const schemas: Record<string, object> = {
    settings: closedObject(
      "SettingValues",
      settings,
      Object.keys(settings).filter((key) => settings[key]?.default !== undefined),
    ),
    "tool-inputs": closedObject("ToolInputs", inputs, Object.keys(inputs)),
  };
  for (const path of expand(ROOT, "schemas/*.schema.json"))
    schemas[basename(path, ".schema.json")] = readJson(`schemas/${basename(path)}`);
  const files: Record<string, string> = {};
  for (const [name, schema] of Object.entries(schemas)) {
    const options = { bannerComment: "", format: false, ignoreMinAndMaxItems: true };
    files[`kernel/contracts/generated/${name}.ts`] = await compile(
      structuredClone(schema) as JSONSchema,
      name,
      options,
    );
  }
  return files;
}
