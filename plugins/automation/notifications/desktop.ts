import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { codeOf, messageOf } from "#kernel/api";
import type { Host } from "#kernel/contracts/kernel";

const TIMEOUT_MS = 10_000;
const MAX_CHARS = 300;
const APPLESCRIPT = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"];
const POWERSHELL = `$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]
$xml = $manager::GetTemplateContent('ToastText02'); $lines = $xml.GetElementsByTagName('text')
$lines.Item(0).InnerText = $env:NOTE_TITLE; $lines.Item(1).InnerText = $env:NOTE_BODY
$manager::CreateToastNotifier('{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\\WindowsPowerShell\\v1.0\\powershell.exe').Show($xml)`;

/** The text goes as arguments or variables, never into a script. */
function commandFor(title: string, body: string): [string, string[]] {
  if (process.platform === "win32")
    return ["powershell.exe", ["-NoProfile", "-NonInteractive", "-Command", POWERSHELL]];
  if (process.platform === "darwin")
    return ["osascript", [...APPLESCRIPT.flatMap((line) => ["-e", line]), "--", title, body]];
  // Notification servers read the body as markup.
  return ["notify-send", ["--app-name=SleepyCode", "--", title, body.replaceAll("&", "&amp;").replaceAll("<", "&lt;")]];
}

/** Shows one of the system's own notifications. Returns the reason if it could not. */
export function showOnDesktop(texts: [string, string], env: Host["env"]): Promise<string | undefined> {
  const [title = "", body = ""] = texts.map((text) => text.replace(/\p{Cc}+/gu, " ").slice(0, MAX_CHARS));
  const [program, args] = commandFor(title, body);
  return promisify(execFile)(program, args, {
    env: { ...env, NOTE_TITLE: title, NOTE_BODY: body },
    timeout: TIMEOUT_MS,
    windowsHide: true,
  }).then(
    () => undefined,
    (error: unknown) => (codeOf(error) === "ENOENT" ? `${program} is not installed.` : messageOf(error)),
  );
}
