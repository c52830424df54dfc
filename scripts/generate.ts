// Writes all that is derived from the manifests and schemas. The bundler copies generated/assets into dist.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readBuiltIns, ROOT } from "./built-ins.ts";
import { checkDependencies } from "./check-dependencies.ts";
import { copyBinaries } from "./copy-binaries.ts";
import { priceFiles } from "./generate-prices.ts";
import { extensionFiles } from "./generate-extension.ts";
import { productFiles } from "./generate-product.ts";
import { typeFiles } from "./generate-types.ts";
import { webviewFiles } from "./generate-webviews.ts";

const builtIns = await readBuiltIns();
checkDependencies(builtIns);
const settingsSchema = {
  $schema: "http://json-schema.org/draft-07/schema#",
  title: "SleepyCode settings",
  type: "object",
  allowComments: true,
  allowTrailingCommas: true,
  properties: builtIns.settings,
};
const files: Record<string, string | Uint8Array> = {
  ...productFiles(builtIns),
  ...(await priceFiles()),
  ...extensionFiles(builtIns),
  ...(await webviewFiles(builtIns)),
  ...(await typeFiles(builtIns)),
  "generated/assets/schemas/settings.schema.json": JSON.stringify(settingsSchema, null, 2),
};

for (const folder of ["generated", "kernel/contracts/generated"])
  rmSync(join(ROOT, folder), { recursive: true, force: true });
for (const [path, text] of Object.entries(files)) {
  mkdirSync(dirname(join(ROOT, path)), { recursive: true });
  writeFileSync(join(ROOT, path), text);
}
await copyBinaries();
