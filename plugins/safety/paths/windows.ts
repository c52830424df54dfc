const DEVICE = /^\\\\[.?]\\|\\(?:con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$)$/i;

/** The one spelling of a path that Windows, or Git Bash on it, accepts in several. */
export function plainWindowsPath(path: string): string {
  return (
    path
      .replace(/^\/([a-z])(?:\/|$)/i, "$1:/")
      .replaceAll("/", "\\")
      .replace(/^\\\\[.?]\\UNC\\/i, "\\\\")
      .replace(/^\\\\[.?]\\(?=[a-z]:)/i, "")
      // A data stream, as in `.env::$DATA`, and trailing dots and spaces all name the file itself.
      .replace(/(?<!^[a-z]):[^\\]*/gi, "")
      .replace(/(?<=[^\\. ])[. ]+(?=\\|$)/g, "")
  );
}

export function isWindowsDevice(absolute: string): boolean {
  return DEVICE.test(absolute);
}
