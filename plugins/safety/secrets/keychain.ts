import type { AsyncEntry } from "@napi-rs/keyring";

/** Each SleepyCode home folder has its own entries. Fails where the system has no keychain. */
export async function keychainEntry(home: string, name: string): Promise<AsyncEntry> {
  const { AsyncEntry } = await import("@napi-rs/keyring");
  // Otherwise Linux falls back to the kernel's keyring, which a restart empties.
  return new AsyncEntry("SleepyCode", `${name} (${home})`, { linux: { store: "secret-service" } });
}
