import { parseJsonc } from "#kernel/api";
import type { Detected, ProjectFolder } from "#kernel/contracts/profiles";
import { byFile, upward } from "./folders.ts";

const LOCKFILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
};

export async function detectNode(folder: ProjectFolder): Promise<Detected> {
  const manifest = (await parseJsonc(folder.read("package.json"))).value as {
    scripts?: Record<string, string>;
    packageManager?: unknown;
  };
  const packageManager =
    /^(npm|pnpm|yarn|bun)@/.exec(String(manifest.packageManager))?.[1] ?? byFile(folder, LOCKFILES) ?? "npm";
  const script = (...names: string[]): string | undefined => {
    const name = names.find(
      (each) => manifest.scripts?.[each] && !manifest.scripts[each].includes("no test specified"),
    );
    return name && `${packageManager} ${name === "test" && packageManager !== "bun" ? "" : "run "}${name}`;
  };
  const hasCompiler = folder.has("tsconfig.json") && upward(folder).some((each) => each.has("node_modules/typescript"));
  return {
    packageManager,
    run: script("dev", "start"),
    test: script("test"),
    build: script("build"),
    lint: script("lint"),
    typecheck:
      script("typecheck", "type-check", "check-types", "check:types") ??
      (hasCompiler ? "npx --no-install tsc --noEmit" : undefined),
  };
}
