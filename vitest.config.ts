import { defineConfig } from "vitest/config";

const slow = { testTimeout: 120_000 + Number(process.env.FUZZ_MS ?? 0), hookTimeout: 120_000 };

export default defineConfig({
  test: {
    globalSetup: "test/support/global-setup.ts",
    projects: [
      {
        test: {
          name: "product",
          include: ["test/**/*.test.ts"],
          exclude: ["test/e2e/**", "**/fixtures/**"],
          // The default leaves one core free, which is half of a small machine.
          maxWorkers: "100%",
          ...slow,
        },
      },
      // A real VS Code needs the whole machine, so these run last, one file at a time.
      {
        test: {
          name: "e2e",
          include: ["test/e2e/**/*.test.ts"],
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
