import { isUtf8 } from "node:buffer";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { SkillPackage } from "#kernel/contracts/marketplace";

type Files = SkillPackage["files"];

const TIMEOUT_MS = 2000;

export function diffOf(before: Files, after: Files): string {
  const parts = [...new Set([...before, ...after].map(({ path }) => path))].sort().flatMap((path) => {
    const [old, fresh] = [before, after].map((files) => files.find((file) => file.path === path));
    const [from, to] = [old?.content ?? Buffer.alloc(0), fresh?.content ?? Buffer.alloc(0)];
    const bit = fresh?.executable && !old?.executable ? [`${path} becomes executable.\n`] : [];
    if (old && fresh && from.equals(to)) return bit;
    const options = { timeout: TIMEOUT_MS, headerOptions: FILE_HEADERS_ONLY };
    const patch =
      isUtf8(from) &&
      isUtf8(to) &&
      createTwoFilesPatch(
        old ? path : "/dev/null",
        fresh ? path : "/dev/null",
        from.toString(),
        to.toString(),
        undefined,
        undefined,
        options,
      );
    return [patch || `${path} changes from ${from.length} bytes to ${to.length}.\n`, ...bit];
  });
  return parts.join("").trimEnd();
}
