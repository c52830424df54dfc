import { userInfo } from "node:os";
import { join } from "node:path";
import type { Folders, Launch } from "./launch.ts";

export interface System {
  path(folders: Folders): string;
  text(launch: Launch): string;
  start(path: string): string[][];
  stop(path: string): string[][];
}

const UNIT = "sleepycode-tasks";
const LABEL = "dev.sleepycode.tasks";
const TASK = "SleepyCode";

const xml = (text: string): string => text.replace(/[&<>"]|[^ -~]/gu, (character) => `&#${character.codePointAt(0)};`);
const forSystemd = (text: string): string => JSON.stringify(text).replaceAll("%", "%%");
const forPowerShell = (text: string): string => `'${text.replace(/['‘’‚‛]/g, "$&$&")}'`;
const domain = (): string => `gui/${userInfo().uid}`;

const systemd: System = {
  path: ({ userFolder }) => join(userFolder, ".config/systemd/user", `${UNIT}.service`),
  text: ({ program, args, env }) => `[Unit]
Description=SleepyCode scheduled tasks

[Service]
ExecStart=${[...program, ...args].map((word) => forSystemd(word).replaceAll("$", "$$$$")).join(" ")}
${Object.entries(env)
  .map(([name, value]) => `Environment=${forSystemd(`${name}=${value}`)}`)
  .join("\n")}
Restart=always
RestartSec=30

[Install]
WantedBy=default.target
`,
  start: () => [["daemon-reload"], ["enable", UNIT], ["restart", UNIT]].map((args) => ["systemctl", "--user", ...args]),
  stop: () => [["systemctl", "--user", "disable", "--now", UNIT]],
};

const launchd: System = {
  path: ({ userFolder }) => join(userFolder, "Library/LaunchAgents", `${LABEL}.plist`),
  text: ({ program, args, env, home }) => `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>${LABEL}</string>
  <key>ProgramArguments</key>
  <array>
${[...program, ...args].map((word) => `    <string>${xml(word)}</string>`).join("\n")}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
${Object.entries(env)
  .map(([name, value]) => `    <key>${name}</key><string>${xml(value)}</string>`)
  .join("\n")}
  </dict>
  <key>KeepAlive</key><true/>
  <key>ThrottleInterval</key><integer>30</integer>
  <key>StandardErrorPath</key><string>${xml(join(home, "tasks.log"))}</string>
</dict>
</plist>
`,
  start: (path) => [["launchctl", "bootstrap", domain(), path]],
  stop: () => [["launchctl", "bootout", `${domain()}/${LABEL}`]],
};

/** A scheduled task cannot set variables, so PowerShell does. Encoded, no quote in a path can break the line. */
function windowsArguments({ program, args, env }: Launch): string {
  const script = [
    ...Object.entries(env).map(([name, value]) => `$env:${name} = ${forPowerShell(value)}`),
    `& ${[...program, ...args].map(forPowerShell).join(" ")} | Out-Null`,
  ];
  return `-NoProfile -NonInteractive -WindowStyle Hidden -EncodedCommand ${Buffer.from(script.join("\n"), "utf16le").toString("base64")}`;
}

const windows: System = {
  path: ({ home }) => join(home, "bin", `${UNIT}.xml`),
  // The trigger repeats, and is ignored while the daemon runs, which makes it a restart.
  text: (launch) => `<?xml version="1.0"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>SleepyCode scheduled tasks</Description></RegistrationInfo>
  <Triggers>
    <TimeTrigger><Repetition><Interval>PT5M</Interval></Repetition><StartBoundary>2020-01-01T00:00:00</StartBoundary></TimeTrigger>
  </Triggers>
  <Principals><Principal id="Author"><LogonType>InteractiveToken</LogonType><RunLevel>LeastPrivilege</RunLevel></Principal></Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
  </Settings>
  <Actions Context="Author"><Exec><Command>powershell.exe</Command><Arguments>${windowsArguments(launch)}</Arguments></Exec></Actions>
</Task>
`,
  start: (path) => [
    ["schtasks", "/Create", "/F", "/TN", TASK, "/XML", path],
    ["schtasks", "/Run", "/TN", TASK],
  ],
  stop: () => [
    ["schtasks", "/End", "/TN", TASK],
    ["schtasks", "/Delete", "/F", "/TN", TASK],
  ],
};

export const SYSTEMS = { systemd, launchd, windows } satisfies Record<string, System>;
export const OWN_SYSTEM: keyof typeof SYSTEMS =
  process.platform === "win32" ? "windows" : process.platform === "darwin" ? "launchd" : "systemd";
