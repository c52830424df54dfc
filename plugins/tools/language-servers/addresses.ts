import { fileURLToPath, pathToFileURL } from "node:url";

export const uriOf = (path: string): string => pathToFileURL(path).href;

/** Servers escape addresses in different ways, and some write a Windows drive in lower case. */
export const pathOf = (uri: string): string | undefined =>
  uri.startsWith("file:") ? fileURLToPath(uri).replace(/^[a-z]:/, (drive) => drive.toUpperCase()) : undefined;
