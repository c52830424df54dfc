import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Those of which the build copies a file, or their data, rather than bundling them. */
const COPIED = [
  "@earendil-works/pi-ai",
  "@pydantic/genai-prices",
  "@vscode/codicons",
  "@vscode/tree-sitter-wasm",
  "playwright-core",
];
/** What a package has bundled without its notice. */
const INSIDE = {
  unpdf: "It contains PDF.js, Copyright Mozilla Foundation, under the Apache License 2.0, whose text is in this file.",
};
const PACKAGE_FOLDER = /^\0?(.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+)[\\/]/;

function noticeOf(folder) {
  const { name, version, license = "see below" } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|notice|copying|thirdparty)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
  return [`${name} ${version} (${license})`, ...texts, ...(INSIDE[name] ? [INSIDE[name]] : [])].join("\n\n");
}

/** A Rollup plugin that writes the licences of all the packages that the product holds. */
export const licences = {
  name: "licences",
  generateBundle() {
    const inPages = JSON.parse(readFileSync("generated/webview-inputs.json", "utf8"));
    const paths = [...this.getModuleIds(), ...inPages, ...COPIED.map((name) => `node_modules/${name}/`)];
    const folders = new Set(paths.flatMap((path) => PACKAGE_FOLDER.exec(path)?.[1] ?? []));
    const notices = [...new Set([...folders].map(noticeOf))].sort((a, b) => a.localeCompare(b));
    const source = ["SleepyCode includes the following software.", ...notices].join(`\n\n${"-".repeat(80)}\n\n`);
    this.emitFile({ type: "asset", fileName: "THIRD-PARTY-LICENSES.txt", source: `${source}\n` });
  },
};
