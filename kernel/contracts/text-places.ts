// Places in plain text, counted as editors and language servers count them: from 0, in UTF-16 units.

export interface Place {
  line: number;
  character: number;
}

export interface Replacement {
  range: { start: Place; end: Place };
  newText: string;
}

export const NAME_PART = /[\p{L}\p{N}_$]/u;

export const linesIn = (text: string): string[] => text.split(/\r\n|\r|\n/);

/** Where `name` appears as a whole word. */
export function placesOf(name: string, text: string): Place[] {
  return linesIn(text).flatMap((content, line) => {
    const found: Place[] = [];
    for (let character = content.indexOf(name); character >= 0; character = content.indexOf(name, character + 1))
      if (!NAME_PART.test(content.charAt(character - 1) + content.charAt(character + name.length)))
        found.push({ line, character });
    return found;
  });
}

/** Each line keeps its own ending; new lines get the file's first. */
export function replaced(text: string, replacements: readonly Replacement[]): string {
  const breaks = [...text.matchAll(/\r\n|\r|\n/g)];
  const starts = [0, ...breaks.map(({ index, 0: ending }) => index + ending.length)];
  const offsetOf = ({ line, character }: Place): number =>
    Math.min((starts[line] ?? text.length) + character, breaks[line]?.index ?? text.length);
  const spans = replacements
    .map(({ range, newText }) => ({ start: offsetOf(range.start), end: offsetOf(range.end), newText }))
    .sort((a, b) => a.start - b.start || a.end - b.end);
  let [result, done] = ["", 0];
  for (const { start, end, newText } of spans) {
    if (start < done) throw new Error("The language server's edits overlap.");
    result += text.slice(done, start) + newText.replace(/\r\n|\r|\n/g, breaks[0]?.[0] ?? "\n");
    done = end;
  }
  return result + text.slice(done);
}
