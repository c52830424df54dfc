import { chmodSync, cpSync, readdirSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import commonjs from "@rollup/plugin-commonjs";
import json from "@rollup/plugin-json";
import { nodeResolve } from "@rollup/plugin-node-resolve";
import { transform } from "esbuild";
import esbuild from "rollup-plugin-esbuild";
import { licences } from "./scripts/licences.mjs";

/** Makes dist a whole product: manifests, agents, skills and schemas lie beside the code. */
const assets = {
  name: "assets",
  buildStart: () => rmSync("dist", { recursive: true, force: true }),
  writeBundle() {
    const options = { recursive: true, filter: (path) => !/\.(tsx?|css)$/.test(path) };
    for (const folder of ["plugins", "agents", "skills", "commands", "schemas"])
      cpSync(folder, `dist/${folder}`, options);
    cpSync("generated/assets", "dist", { recursive: true });
    chmodSync("dist/cli.cjs", 0o755);
  },
};

/** Turndown's ES build calls `require`, which would be left in the bundle to fail once it is installed. */
const turndown = {
  name: "turndown",
  resolveId: (id) => (id === "turndown" ? createRequire(import.meta.url).resolve(id) : null),
};

/**
 * Rollup drops the branches of a function that its known callers never take, and overlooks callers that reach it by
 * `await import()`. So only libraries are shaken.
 */
const ownCodeKeptWhole = {
  name: "own-code-kept-whole",
  transform: (_code, id) =>
    id.endsWith(".ts") && !id.includes("node_modules") ? { moduleSideEffects: "no-treeshake" } : null,
};

/** The kernel uses one small function of this library, and every launch would otherwise set up its decoders. */
const unusedDecodersDropped = {
  name: "unused-decoders-dropped",
  transform: (_code, id) => (/@exodus[\\/]bytes/.test(id) ? { moduleSideEffects: false } : null),
};

/** With no `format`, esbuild shortens only local names. Functions, classes and methods keep theirs, for stacks and profiles. */
const minified = {
  name: "minified",
  // In `renderChunk`, a line break could split the placeholder of a chunk's hash.
  async generateBundle(_options, bundle) {
    const options = { minify: true, lineLimit: 400, legalComments: "none", target: "node20" };
    const chunks = Object.values(bundle).filter(({ type }) => type === "chunk");
    await Promise.all(chunks.map(async (chunk) => (chunk.code = (await transform(chunk.code, options)).code)));
  },
};

const pluginOf = (id) => /[\\/]plugins[\\/][^\\/]+[\\/]([^\\/]+)[\\/]index\.ts$/.exec(id ?? "")?.[1];

/** A plugin's chunk takes the plugin's name, so that stacks and profiles can be read. */
function chunkName({ facadeModuleId }) {
  const plugin = pluginOf(facadeModuleId);
  return `${plugin ? `plugin-${plugin}` : "[name]"}-[hash].cjs`;
}

/** Every run activates these plugins. What they import lazily stays in chunks of its own. */
const IN_EVERY_RUN = new Set(
  `agents attachments browser chat-completions compaction context hooks ide index instructions language-servers locks loop mcp
  model-families model-repair models provider-endpoints request-log routing secrets sessions shell skills spending
  threads toolbox verification planning workspace-facts git paths profiles team-plugins`.split(/\s+/),
);

/** A small file costs more to open than to read, so modules that always load together share a chunk. */
function sharedChunk(id) {
  // A launch does not need these.
  if (
    /[\\/]contracts[\\/](?:call-command|chat|chat-view|dependents|editor-requests|old-problems|diff-text|setting-sources)\.ts$/.test(
      id,
    )
  )
    return undefined;
  if (
    /[\\/]kernel[\\/](?:contracts[\\/]|api\.ts|util[\\/](?!compile|json-edit))/.test(id) ||
    id.includes("commonjsHelpers")
  )
    return "api";
  return IN_EVERY_RUN.has(pluginOf(id)) ? "run" : undefined;
}

const entries = readdirSync("entries").filter((name) => name !== "start.ts");

export default [
  {
    input: entries.map((name) => `entries/${name}`),
    external: ["vscode", "@vscode/ripgrep", "@napi-rs/keyring"],
    // CommonJS, because Node loads its chunks in less time than ES modules.
    output: {
      dir: "dist",
      format: "cjs",
      entryFileNames: "[name].cjs",
      chunkFileNames: chunkName,
      hoistTransitiveImports: false,
      generatedCode: "es2015",
      manualChunks: sharedChunk,
    },
    plugins: [
      esbuild({ target: "node20" }),
      turndown,
      ownCodeKeptWhole,
      unusedDecodersDropped,
      nodeResolve({ exportConditions: ["node"], preferBuiltins: true }),
      commonjs(),
      json(),
      minified,
      assets,
      licences,
    ],
    onwarn(warning, warn) {
      if (!/node_modules/.test(warning.id ?? warning.ids?.[0] ?? "")) warn(warning);
    },
  },
];
