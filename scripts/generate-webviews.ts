import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { build } from "esbuild";
import { type BuiltIns, ROOT } from "./built-ins.ts";

const OUTPUT = "generated/assets/webview";

/** Bundles each plugin's webview/main.tsx, with the styles that it imports, as webview/ID.js and ID.css. */
export async function webviewFiles({ folders }: BuiltIns): Promise<Record<string, Uint8Array>> {
  const pages = [...folders].map(([id, folder]) => ({ in: `${folder}/webview/main.tsx`, out: id }));
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: pages.filter((page) => existsSync(join(ROOT, page.in))),
    outdir: OUTPUT,
    write: false,
    metafile: true,
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: "es2022",
    loader: { ".ttf": "file" },
    // Libraries that ask for React get Preact. The tsconfig's own mapping leads to types only.
    alias: { react: "preact/compat", "react-dom": "preact/compat", "react/jsx-runtime": "preact/jsx-runtime" },
    tsconfigRaw: { compilerOptions: { jsx: "react-jsx", jsxImportSource: "preact" } },
  });
  return {
    ...Object.fromEntries(outputFiles.map(({ path, contents }) => [relative(ROOT, path), contents])),
    "generated/webview-inputs.json": Buffer.from(JSON.stringify(Object.keys(metafile.inputs))),
  };
}
