/** Every request to the window fails in this way once it has closed, while the extension has a few more seconds. */
export const isWindowGone = (error: unknown): boolean => error instanceof Error && error.name === "Canceled";
