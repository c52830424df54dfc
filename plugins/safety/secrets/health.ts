import { TRUST_ACTION } from "#kernel/api";
import type { Finding } from "#kernel/contracts/commands";
import type { Keys } from "./keys.ts";

export async function checkKeys(keys: Keys): Promise<Finding[]> {
  const finding = (status: Finding["status"], detail: string): Finding => ({ name: "keys", status, detail });
  const shared = await keys.shared();
  const places = [...new Set(shared.places().values())].map((place) =>
    place === "file" ? shared.path : "the system keychain",
  );
  const project = await keys.projectKeys();
  const names = [...(project?.values.keys() ?? [])].join(", ");
  const inProject = keys.workspace.trust.trusted
    ? finding("ok", `From .env: ${names}.`)
    : {
        ...finding("warning", `.env contains ${names}, but keys in .env are used only in a trusted folder.`),
        actions: [TRUST_ACTION],
      };
  return [
    ...(places.length ? [finding("ok", `Stored in ${places.join(" and ")}.`)] : []),
    ...(names ? [inProject] : []),
    ...(project?.warnings ?? []).map((warning) => finding("warning", warning)),
  ];
}
