export function pluginFolders(): Map<string, string>;
