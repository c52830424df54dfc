// Keeps what the user is looking at, so that an install writes exactly those files.
import { randomUUID } from "node:crypto";
import { SleepyError } from "#kernel/api";
import type { SkillPackage } from "#kernel/contracts/marketplace";
import type { MarketplaceBrowser } from "#kernel/contracts/marketplace-browser";

interface Download {
  files: SkillPackage["files"];
  install(where: "user" | "workspace"): ReturnType<MarketplaceBrowser["install"]>;
}

/** One may have many megabytes. */
const MAX_KEPT = 4;

export class Downloads {
  private readonly kept = new Map<string, Download>();

  keep(download: Download): string {
    const id = randomUUID();
    this.kept.set(id, download);
    for (const old of [...this.kept.keys()].slice(0, -MAX_KEPT)) this.kept.delete(old);
    return id;
  }

  get(id: string): Download {
    const download = this.kept.get(id);
    if (download) return download;
    throw new SleepyError({
      code: "marketplace.not-previewed",
      problem: "This preview has expired.",
      next: "Go back, and open it again.",
    });
  }
}
