import type { HostKind, Source } from "./contracts/kernel.ts";
import type { SettingOverrides } from "./contracts/settings.ts";
import type { Consents } from "./trust.ts";

export const CONFIG_FOLDER = ".sleepycode";

/** Where a catalog is read from. */
export interface Places {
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

/** The folders that share the layout of the home, weakest first. */
export function configFolders(places: Places): [Source, string][] {
  const folders: [Source, string][] = [
    ["built-in", places.productRoot],
    ["user", places.home],
  ];
  return places.workspace?.config ? [...folders, ["workspace", places.workspace.config]] : folders;
}
