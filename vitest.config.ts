import { defineConfig } from "vitest/config";

const slow = { testTimeout: 120_000 + Number(process.env.FUZZ_MS ?? 0), hookTimeout: 120_000 };
const slower = { testTimeout: 600_000, hookTimeout: 600_000 };
/** These files are small, so Vitest would start them last, but they run for long. */
const LONG = ["test/e2e/install.test.ts", "test/promises/promises.test.ts", "test/kernel/optional-plugins.test.ts"];

export default defineConfig({
  test: {
    globalSetup: "test/support/global-setup.ts",
    // The default leaves one core free, which is half of a small machine.
    maxWorkers: "100%",
    // The projects share the workers, and start in the order of their names. So the long files start first, and the
    // short files fill the time until they end. The first e2e file packs the extension while another worker is still busy.
    projects: [
      { test: { name: "before-e2e", include: LONG, ...slower } },
      { test: { name: "e2e", include: ["test/e2e/**/*.test.ts"], exclude: LONG, ...slower } },
      {
        test: {
          name: "product",
          include: ["test/**/*.test.ts"],
          exclude: ["test/e2e/**", "**/fixtures/**", ...LONG],
          ...slow,
        },
      },
    ],
  },
});
