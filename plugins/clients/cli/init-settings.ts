import { existsSync } from "node:fs";
import { join } from "node:path";
import { saveFile } from "#kernel/api";
import type { Settings } from "#kernel/contracts/settings";
import type { Invocation } from "./invocation.ts";
import { jsonLine } from "./text.ts";

/** The settings that most projects change are listed first. */
const FIRST = ["approvalMode", "trustedCommands", "commandDenylist", "permissions", "agent", "maxSteps", "maxCost"];

export async function initSettings({ workspace, out, json }: Invocation): Promise<number> {
  const path = join(workspace.configRoot, ".sleepycode", "settings.json");
  const created = !existsSync(path);
  if (created) {
    await saveFile(path, starter(workspace.settings.schemas));
    if (workspace.trust.trusted) await workspace.trust.grant([path]);
  }
  out.write(
    json ? jsonLine({ path, created }) : created ? `Wrote ${path}\n` : `${path} already exists and was not changed.\n`,
  );
  return 0;
}

/** Every key is commented out: a default written here would override the user's own settings. */
function starter(schemas: Settings["schemas"]): string {
  const rank = (key: string): number => (FIRST.includes(key) ? FIRST.indexOf(key) : FIRST.length);
  const entries = Object.entries(schemas)
    .filter(([key, schema]) => key !== "version" && schema["x-scope"] !== "user" && schema.default !== undefined)
    .sort(([a], [b]) => rank(a) - rank(b) || a.localeCompare(b, "en"))
    .map(
      ([key, { description = key, default: value }]) =>
        `  // ${description.replace(/\s+/g, " ")}\n  // ${JSON.stringify(key)}: ${JSON.stringify(value)},\n\n`,
    );
  return `{\n${entries.join("")}  "version": 1\n}\n`;
}
