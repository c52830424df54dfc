import { applyPatch } from "diff";

/** Undefined when the patch no longer applies, or was too long to be logged whole. */
export function patched(text: string, patch: string): string | undefined {
  try {
    const result = applyPatch(text, patch);
    return result === false || result === text ? undefined : result;
  } catch {
    return undefined;
  }
}
