import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readBuiltIns, ROOT } from "./built-ins.ts";
import { generatedPages } from "./generated-pages.ts";

for (const [path, text] of Object.entries(generatedPages(await readBuiltIns()))) writeFileSync(join(ROOT, path), text);
