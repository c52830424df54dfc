/** fast-check's options: a fixed seed in the suite, and under `npm run fuzz` a new one that runs for a given time. */
export function runs(seed, numRuns) {
  const milliseconds = Number(process.env.FUZZ_MS);
  return milliseconds ? { numRuns: Number.MAX_SAFE_INTEGER, interruptAfterTimeLimit: milliseconds } : { seed, numRuns };
}
