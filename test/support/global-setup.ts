import { missingPrograms } from "./program-paths.ts";

/** Vitest calls this after the last test. */
export function teardown() {
  const missing = missingPrograms();
  if (missing.length && !process.env.REQUIRE_TEST_PROGRAMS)
    console.log(
      `Not installed, so their tests are skipped: ${missing.join(", ")}. On Debian, "bash .ci/run" runs them all.`,
    );
}
