import type { HostKind, Source } from "./contracts/kernel.ts";
import type { SettingOverrides } from "./contracts/settings.ts";
import type { Consents } from "./trust-record.ts";

export const CONFIG_FOLDER = ".sleepycode";

/** Where a catalog is read from. */
export interface Locations {
  hostKind: HostKind;
  productRoot: string;
  home: string;
  userFolder: string;
  env: Readonly<Record<string, string | undefined>>;
  flags: SettingOverrides;
  untrustedSettings?: { path: string; values: SettingOverrides };
  /** `config` is absent when the folder's .sleepycode is the home itself. */
  workspace?: { root: string; config?: string; consents: Consents };
}

/** The folders that have the same layout as the home folder, from the lowest priority to the highest. */
export function configFolders(locations: Locations): [Source, string][] {
  const folders: [Source, string][] = [
    ["built-in", locations.productRoot],
    ["user", locations.home],
  ];
  return locations.workspace?.config ? [...folders, ["workspace", locations.workspace.config]] : folders;
}
