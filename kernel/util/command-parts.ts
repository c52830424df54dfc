/**
 * Cuts a command line at every character that could start another command or a redirection, even inside quotes.
 * It is for matching users' patterns, where too many cuts are safer than too few. `splitFurther` may cut each part again.
 */
export function commandParts(command: string, splitFurther: (part: string) => string[]): string[] {
  return command
    .split(/[;&|\n()`<>]/)
    .flatMap((part) => splitFurther(part))
    .map((part) => part.trim().replace(/\s+/g, " "))
    .filter(Boolean);
}
