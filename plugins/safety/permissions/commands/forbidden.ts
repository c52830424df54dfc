// Commands of risk R5, which no mode or rule lets run. This catches accidents; a script can still do the same.
import type { Word } from "../syntax/segments.ts";
import { matchesPattern, isOption, patternsOf, programOf } from "./patterns.ts";

const FORMATS = patternsOf(
  `newfs*, blkdiscard, wipefs -a, wipefs --all, sgdisk --zap-all, sgdisk -Z, format *:, format-volume,
  clear-disk, diskutil erase*, diskutil zerodisk, diskutil partitiondisk`.split(","),
);
const DISK = /^(?:\/dev\/(?:[shv]d[a-z]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper\/)|\\\\\.\\physicaldrive)/i;
const FORK_BOMB = /^(?:function )?([\w:.]+) ?\(\)\s*\{\s*\1\s*\|\s*\1\s*&/;
const REMOVERS = /^(?:rm|rimraf|remove-item|ri|del|erase|rd|rmdir)$/;
const FIND_WITHOUT_FILTER = /^-(?:delete|depth|xdev|mindepth|type|exec|rf|fr|f|r)$/;

export function isDisk(path: string): boolean {
  return DISK.test(path);
}

export function isForkBomb(source: string): boolean {
  return FORK_BOMB.test(source);
}

export function formatsDisk(words: Word[]): boolean {
  const program = programOf(words[0]?.text);
  // Making a file system in an image file is ordinary work.
  if (/^(?:mkfs(?:\..+)?|mke2fs|shred)$/.test(program)) return words.some(({ text }) => text.startsWith("/dev/"));
  return FORMATS.some((pattern) => matchesPattern(pattern, words));
}

/** The folders that a command deletes, moves away or makes inaccessible, with all their contents. */
export function foldersDestroyed([first, ...args]: Word[]): Word[] {
  const program = programOf(first?.text);
  const options = args.map(({ text }) => text).filter((text) => isOption(text) || /^\/\/?[sq]$/i.test(text));
  const operands = args.filter(({ text }) => !options.includes(text));
  if (REMOVERS.test(program))
    return program === "rimraf" || options.some((text) => /^(?:-[a-z]*r|--r|\/\/?s$)/i.test(text)) ? operands : [];
  if (/^ch(?:mod|own|grp)$/.test(program)) return options.some((text) => /^(?:-\w*R|--rec)/.test(text)) ? operands : [];
  if (program === "mv") return options.some((text) => /^(?:-t|--target)/.test(text)) ? [] : operands.slice(0, -1);
  const deletes = args.some(({ text }) => text === "-delete" || text === "rm");
  if (program !== "find" || !deletes || !options.every((text) => FIND_WITHOUT_FILTER.test(text))) return [];
  return args.slice(
    0,
    args.findIndex(({ text }) => isOption(text)),
  );
}
