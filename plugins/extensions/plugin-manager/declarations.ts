import type { Manifest, PluginStatus } from "#kernel/contracts/kernel";

/** What a plugin says that it will do, for someone deciding whether to install it. */
export function declarationsOf(
  { id, description, main, requires, provides, contributes, points, settings }: Manifest,
  present: PluginStatus[],
): string {
  const taken = present.flatMap(({ manifest }) => (manifest?.id === id ? [] : (manifest?.provides ?? [])));
  const replaced = present.findLast((plugin) => plugin.id === id);
  const row = (label: string, names: string[] = []): string => (names.length ? `${label}: ${names.join(", ")}` : "");
  const added = Object.entries(contributes ?? {}).map(([point, items]) =>
    row(
      `Adds ${point}`,
      items.map(({ name, run }) => (run ? `${name} (runs ${[run].flat().map(String).join(" ")})` : name)),
    ),
  );
  return [
    `${id}${description ? `: ${description}` : ""}`,
    main
      ? `This plugin has code (${main}), which runs with your user permissions and is not limited to what it declares.`
      : "This plugin has no code of its own.",
    replaced ? `This plugin replaces the ${replaced.source} plugin with the same id.` : "",
    ...added,
    row("Uses the services", requires),
    row(
      "Provides the services",
      provides?.filter((token) => !taken.includes(token)),
    ),
    row(
      "Replaces the services",
      provides?.filter((token) => taken.includes(token)),
    ),
    row("Adds the extension points", Object.keys(points ?? {})),
    row("Adds the settings", Object.keys(settings ?? {})),
  ]
    .filter(Boolean)
    .join("\n");
}
