import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/real/*.real.ts"],
    fileParallelism: false,
    testTimeout: 900_000,
    hookTimeout: 60_000,
    reporters: "verbose",
  },
});
