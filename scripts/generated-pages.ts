import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type BuiltIns, ROOT } from "./built-ins.ts";
import { coreDiagram, pluginMap } from "./plugin-map.ts";
import { reference } from "./reference.ts";

const ARCHITECTURE = "docs/contributing/architecture.md";

/** The pages of the manual that come from the manifests, by path. Of the architecture page, only the diagram does. */
export function generatedPages(builtIns: BuiltIns): Record<string, string> {
  const architecture = readFileSync(join(ROOT, ARCHITECTURE), "utf8");
  return {
    "docs/reference.md": reference(builtIns),
    "docs/contributing/plugin-map.md": pluginMap(builtIns),
    [ARCHITECTURE]: architecture.replace(/^```mermaid$.*?^```$/ms, () => coreDiagram(builtIns)),
  };
}
