// Fails the build when a built-in plugin's manifest and its code disagree about what the plugin depends on.
import type { Manifest } from "../kernel/contracts/kernel.ts";
import type { BuiltIns } from "./built-ins.ts";
import { DEPENDENCY_KEYS, dependenciesIn, serviceNames, sourceOf } from "./plugin-dependencies.ts";

export function dependencyProblems(
  source: string,
  manifest: Manifest,
  services: Map<string, string>,
  settings: string[],
): string[] {
  if (source.includes("context.get("))
    return ["The code calls context.get. Receive the service in a constructor with @inject, and use context.create."];
  const found = dependenciesIn(source, manifest, services, settings);
  return DEPENDENCY_KEYS.filter((key) => String(found[key]) !== String((manifest[key] ?? []).toSorted())).map((key) =>
    found[key].length
      ? `To match the code, write "${key}: [${found[key].join(", ")}]".`
      : `To match the code, remove "${key}".`,
  );
}

export function checkDependencies({ manifests, folders, settings }: BuiltIns): void {
  const services = serviceNames();
  const problems = manifests.flatMap((manifest) => {
    const folder = folders.get(manifest.id) ?? "";
    return dependencyProblems(sourceOf(folder), manifest, services, Object.keys(settings)).map(
      (problem) => `${folder}/plugin.yaml: ${problem}`,
    );
  });
  if (problems.length) throw new Error(`Some manifests do not list what their code uses:\n${problems.join("\n")}`);
}
