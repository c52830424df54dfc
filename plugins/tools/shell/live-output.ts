const BURST_BYTES = 64 * 1024;
const BYTES_PER_MS = 4;
/** After a gap, this much must have built up, so that a flood comes in a few pieces and not in crumbs. */
const RESUME_BYTES = 4096;

/** Passes output on at a pace that a screen can take, and marks what it skips. Each stream has its own decoder. */
export function liveOutput(
  show: (text: string) => void,
): (chunk: Buffer, decoder: InstanceType<typeof TextDecoder>) => void {
  let [allowance, last, skipping] = [BURST_BYTES, performance.now(), false];
  return (chunk, decoder) => {
    const now = performance.now();
    allowance = Math.min(BURST_BYTES, allowance + (now - last) * BYTES_PER_MS);
    last = now;
    if (skipping && allowance < RESUME_BYTES) return;
    const shown = chunk.subarray(0, Math.floor(allowance));
    allowance -= shown.length;
    skipping = shown.length < chunk.length;
    show(decoder.decode(shown, { stream: !skipping }) + (skipping ? "\n[…]\n" : ""));
  };
}
