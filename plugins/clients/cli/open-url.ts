import { spawn } from "node:child_process";

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

/** Failure is silent, since the caller has printed the address. */
export function openInBrowser(url: string): void {
  if (!/^https?:\/\//.test(url)) return;
  const [program = "xdg-open", ...args] = OPENERS[process.platform] ?? [];
  spawn(program, [...args, url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
