import { relative } from "node:path";
import { holds } from "#kernel/api";
import type { InPlace } from "./in-place.ts";
import type { Change, LeftOut, Plan } from "./plan.ts";

const HEADINGS: [Change["effect"], string][] = [
  ["neutral", "Settings"],
  ["tightens", "Restrictions"],
  ["runs", "These RUN PROGRAMS or connect to servers, with your user permissions"],
  ["loosens", "These GIVE THE AGENT MORE PERMISSIONS"],
];

/** A line break in a command must not look like a line of the preview. */
const spelledOut = (text: string): string =>
  text.replace(/[\p{Cc}\p{Cf}]/gu, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);

export function preview({ changes, leftOut }: Plan, inPlace: InPlace, root: string, userFolder: string): string {
  const short = (path: string): string => {
    if (path === "environment") return path;
    if (holds(root, path)) return relative(root, path);
    return holds(userFolder, path) ? `~/${relative(userFolder, path)}` : path;
  };
  const changed = ({ source, path, description }: Change): [string, string] => [
    `${short(source)} → ${short(path).replace(/(?<=hooks[\\/]).*/, "")}`,
    description,
  ];
  const left = ({ source, name, reason }: LeftOut): [string, string] => [short(source), `${name}: ${reason}`];
  return [
    ...HEADINGS.map(([effect, title]) =>
      section(title, changes.filter((change) => change.effect === effect).map(changed)),
    ),
    section(
      "Already used from their current location",
      Object.entries(inPlace.used).map(([point, names]) => [point, names.join(", ")]),
    ),
    section("RESTRICTIONS NOT IMPORTED", leftOut.filter(({ restriction }) => restriction).map(left)),
    section("Not imported", [
      ...leftOut.filter(({ restriction }) => !restriction).map(left),
      ...inPlace.problems.map(({ path, message }): [string, string] => [short(path), message]),
    ]),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function section(title: string, rows: [group: string, line: string][]): string {
  const lines = [...new Set(rows.map(([group]) => group))].flatMap((group) => [
    `  ${group}`,
    ...rows.filter(([each]) => each === group).map(([, line]) => `    ${line}`),
  ]);
  return lines.length ? [`${title}:`, ...lines].map(spelledOut).join("\n") : "";
}
