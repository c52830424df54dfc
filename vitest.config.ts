import { defineConfig } from "vitest/config";

const slow = { testTimeout: 120_000 + Number(process.env.FUZZ_MS ?? 0), hookTimeout: 120_000 };

export default defineConfig({
  test: {
    globalSetup: "test/support/global-setup.ts",
    // The default leaves one core free, which is half of a small machine.
    maxWorkers: "100%",
    // The projects share the workers, and start in the order of their names. So the long e2e files start first, and
    // the short files fill the time until they end.
    projects: [
      { test: { name: "e2e", include: ["test/e2e/**/*.test.ts"], testTimeout: 600_000, hookTimeout: 600_000 } },
      {
        test: { name: "product", include: ["test/**/*.test.ts"], exclude: ["test/e2e/**", "**/fixtures/**"], ...slow },
      },
    ],
  },
});
