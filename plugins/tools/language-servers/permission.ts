import type { Run } from "#kernel/contracts/runs";
import { mayRunProjectCode } from "#kernel/contracts/shell";

export const isOn = ({ settings }: Run): boolean => settings.get("languageServerUse") !== "off";

export const mayStartServers = async (run: Run): Promise<boolean> => isOn(run) && mayRunProjectCode(run);
