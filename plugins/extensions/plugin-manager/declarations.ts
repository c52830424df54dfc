import type { Manifest, PluginStatus } from "#kernel/contracts/kernel";

/** What a plugin says that it will do, for someone deciding whether to install it. */
export function declarationsOf(
  { id, description, main, requires, provides, contributes, points, settings }: Manifest,
  present: PluginStatus[],
): string {
  const taken = present.flatMap(({ manifest }) => (manifest?.id === id ? [] : (manifest?.provides ?? [])));
  const namesake = present.findLast((plugin) => plugin.id === id);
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
      ? `It has code (${main}), which runs with your rights and is not confined to what it declares.`
      : "It has no code of its own.",
    namesake ? `It replaces the ${namesake.source} plugin of this id.` : "",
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
    row("Opens the points", Object.keys(points ?? {})),
    row("Adds the settings", Object.keys(settings ?? {})),
  ]
    .filter(Boolean)
    .join("\n");
}
