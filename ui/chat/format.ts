import type { FolderInfo } from "#kernel/contracts/chat";
import type { CommandEffect } from "#kernel/contracts/tools";

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const CALENDAR = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const compact = (count: number): string => COMPACT.format(count);
export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function duration(ms: number): string {
  if (ms < 10_000) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function timeOf(at: number): string {
  return (new Date(at).toDateString() === new Date().toDateString() ? CLOCK : CALENDAR).format(at);
}

function folderName(cwd: string, { root = "", rootName = "the project folder" }: Partial<FolderInfo> = {}): string {
  if (cwd === root || cwd === "." || !cwd) return rootName;
  return root && cwd.startsWith(root) && /[\\/]/.test(cwd.charAt(root.length)) ? cwd.slice(root.length + 1) : cwd;
}

/** Without its provider. */
export const shortModelName = (name: string): string => name.replace(/^[^/]+\//, "");

/** Where a command runs, such as `in src, in the sandbox`. */
export function placeOf({ cwd, sandboxed, outsideSandbox }: CommandEffect, folder: FolderInfo | undefined): string {
  const confinement = outsideSandbox ? ", outside the sandbox" : sandboxed ? ", in the sandbox" : "";
  return `in ${folderName(cwd, folder)}${confinement}`;
}
