/** undici's own reader of NO_PROXY prints a warning that it is experimental. */
export function isExempt({ hostname, port, protocol }: URL, noProxy: string): boolean {
  const names = [hostname, `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`];
  return noProxy
    .toLowerCase()
    .split(/[,\s]+/)
    .map((entry) => entry.replace(/^\*?\./, ""))
    .some((entry) => entry === "*" || (entry && names.some((name) => name === entry || name.endsWith(`.${entry}`))));
}
