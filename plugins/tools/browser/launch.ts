import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import type { Browser, LaunchOptions } from "playwright-core";
import { messageOf, SleepyError } from "#kernel/api";
import type { Host } from "#kernel/contracts/kernel";

const ON_LINUX = [
  "google-chrome",
  "google-chrome-stable",
  "chromium",
  "chromium-browser",
  "microsoft-edge",
  "brave-browser",
  "brave",
  "firefox",
  "firefox-esr",
];
const ON_MAC = ["Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser", "Firefox"];
const ON_WINDOWS = [
  "Google/Chrome/Application/chrome.exe",
  "Microsoft/Edge/Application/msedge.exe",
  "BraveSoftware/Brave-Browser/Application/brave.exe",
  "Mozilla Firefox/firefox.exe",
];
// The host closes the browser itself. Playwright's own signal handlers would stop the host.
const OPTIONS: LaunchOptions = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false, timeout: 60_000 };

/** Where the system's browsers would be, best first. */
function usualPlaces(env: Host["env"]): string[] {
  const within = (folders: (string | undefined)[], names: string[]): string[] =>
    names.flatMap((name) => folders.flatMap((folder) => (folder && isAbsolute(folder) ? [join(folder, name)] : [])));
  if (process.platform === "win32")
    return within([env.ProgramFiles, env["ProgramFiles(x86)"], env.LOCALAPPDATA], ON_WINDOWS);
  if (process.platform !== "darwin") return within(env.PATH?.split(delimiter) ?? [], ON_LINUX);
  const programs = ON_MAC.map((name) => `${name}.app/Contents/MacOS/${name.replace("Firefox", "firefox")}`);
  return within(["/Applications", join(homedir(), "Applications")], programs);
}

/** An ordinary Firefox is driven by WebDriver BiDi, of which older ones lack parts. */
async function usable(firefox: Browser): Promise<Browser> {
  try {
    await (await firefox.newContext()).close();
    return firefox;
  } catch (cause) {
    await firefox.close();
    throw new Error(`Firefox ${firefox.version()} is too old for SleepyCode to control.`, { cause });
  }
}

export async function launch({ productRoot, env }: Host, chosen: string | undefined): Promise<Browser> {
  const load = createRequire(join(productRoot, "vendor/playwright-core/index.js"));
  const { chromium, firefox } = load("./index.js") as typeof import("playwright-core");
  const failures: string[] = [];
  for (const executablePath of (chosen ? [chosen] : [chromium.executablePath(), ...usualPlaces(env)]).filter(
    existsSync,
  )) {
    const options = { ...OPTIONS, executablePath, env };
    try {
      if (/firefox[^\\/]*$/i.test(executablePath))
        return await usable(await firefox.launch({ ...options, channel: "moz-firefox" }));
      // Chromium's sandbox cannot start as root, nor in most containers.
      return await chromium.launch({ ...options, chromiumSandbox: true }).catch(() => chromium.launch(options));
    } catch (error) {
      failures.push(`${executablePath} did not start: ${messageOf(error).split("\n", 1)[0]}`);
    }
  }
  throw new SleepyError({
    code: "browser.missing",
    problem:
      failures.join("\n") ||
      (chosen ? `browserPath is set to ${chosen}, which does not exist.` : "No browser was found."),
    next: "The user can install Chrome, Edge, Brave or Firefox, or set browserPath to a browser executable.",
  });
}
