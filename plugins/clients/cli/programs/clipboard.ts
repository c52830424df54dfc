import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { codeOf, SleepyError } from "#kernel/api";
import { type Environment, findProgram } from "./find-program.ts";

const TIMEOUT_MS = 10_000;
const MAX_BYTES = 64 * 1024 * 1024;
const IMAGE_TYPES = ["image/png", "image/jpeg", "image/webp", "image/gif"];
const POWERSHELL_SCRIPT = [
  "Add-Type -AssemblyName System.Windows.Forms, System.Drawing",
  "$image = [Windows.Forms.Clipboard]::GetImage()",
  "if ($image) { $png = New-Object IO.MemoryStream",
  "$image.Save($png, [Drawing.Imaging.ImageFormat]::Png)",
  "[Convert]::ToBase64String($png.ToArray()) }",
].join("; ");

/** Returns a program's output, which is empty if it fails, as these do when the clipboard has no image. */
type Run = (...args: string[]) => Promise<Buffer>;
type Reader = (run: Run) => Promise<Buffer | undefined>;

const byType =
  (list: string[], read: string[]): Reader =>
  async (run) => {
    const offered = (await run(...list)).toString().split(/\s+/);
    const type = IMAGE_TYPES.find((each) => offered.includes(each));
    return type ? run(...read, type) : undefined;
  };

const viaPowerShell: Reader = async (run) =>
  Buffer.from((await run("-NoProfile", "-NonInteractive", "-STA", "-Command", POWERSHELL_SCRIPT)).toString(), "base64");

const viaAppleScript: Reader = async (run) => {
  const printed = (await run("-e", "the clipboard as «class PNGf»")).toString();
  return Buffer.from(/PNGf([\dA-F]*)/.exec(printed)?.[1] ?? "", "hex");
};

function readersFor(env: Environment): Map<string, Reader> {
  if (process.platform === "darwin") return new Map([["osascript", viaAppleScript]]);
  if (process.platform === "win32") return new Map([["powershell", viaPowerShell]]);
  const readers = new Map<string, Reader>();
  const xclip = ["-selection", "clipboard", "-o", "-t"];
  if (env.WSL_DISTRO_NAME) readers.set("powershell.exe", viaPowerShell);
  if (env.WAYLAND_DISPLAY) readers.set("wl-paste", byType(["--list-types"], ["--no-newline", "--type"]));
  if (env.DISPLAY) readers.set("xclip", byType([...xclip, "TARGETS"], xclip));
  return readers;
}

const noImage = (problem: string, next: string): SleepyError =>
  new SleepyError({ code: "usage.no-image", problem, next });

export async function clipboardImage(env: Environment): Promise<Buffer> {
  const readers = readersFor(env);
  const useFile = "save the image and paste its path.";
  if (!readers.size)
    throw noImage("This terminal has no display, so its clipboard cannot be read.", `Instead, ${useFile}`);
  for (const [name, read] of readers) {
    const program = findProgram([name], env);
    if (!program) continue;
    const options = { env, encoding: "buffer", timeout: TIMEOUT_MS, maxBuffer: MAX_BYTES, windowsHide: true } as const;
    const image = await read((...args) =>
      promisify(execFile)(program, args, options).then(
        ({ stdout }) => stdout,
        (error: unknown) => {
          if (codeOf(error) !== "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") return Buffer.alloc(0);
          throw noImage("The image on the clipboard is too large.", "Copy a smaller one.");
        },
      ),
    );
    if (image?.length) return image;
    throw noImage("No image was found on the clipboard.", "To paste text, use your terminal's paste key.");
  }
  throw noImage(`Reading the clipboard needs ${[...readers.keys()].join(" or ")}.`, `Install it, or ${useFile}`);
}
