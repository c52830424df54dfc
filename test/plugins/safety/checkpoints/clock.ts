import fs from "node:fs";
import { join } from "node:path";

/** A checkpoint clock that can skip ahead. Its probe file goes in `folder`, on the same file system as the project. */
export function skippingClock(folder) {
  const skips = [];
  const skippedBy = (time) => skips.reduce((sum, { at, ms }) => (time >= at ? sum + ms : sum), 0);
  return {
    elapsed: (from, to) => to - from + skippedBy(to) - skippedBy(from),
    /** Puts `ms` between everything that has happened so far and everything that follows. */
    skip(ms) {
      const [at, probe] = [Date.now() + 1, join(folder, "clock-probe")];
      // File times lag the system clock by a few milliseconds, so later writes could otherwise fall before the skip.
      do fs.writeFileSync(probe, "x");
      while (fs.statSync(probe).mtimeMs < at + 1);
      fs.rmSync(probe);
      skips.push({ at, ms });
    },
  };
}
