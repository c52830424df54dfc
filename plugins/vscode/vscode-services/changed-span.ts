export interface Span {
  start: number;
  /** In the old text. */
  end: number;
  text: string;
}

/** The editor has no position inside a CRLF or a surrogate pair. */
function splitsPair(text: string, offset: number): boolean {
  return offset > 0 && /^(\r\n|[\ud800-\udbff][\udc00-\udfff])$/.test(text.slice(offset - 1, offset + 1));
}

/** The one replacement that turns `before` into `after`, kept small so that cursors and folds elsewhere stay. */
export function changedSpan(before: string, after: string): Span {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  if (splitsPair(before, head) || splitsPair(after, head)) head--;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  if (splitsPair(before, before.length - tail) || splitsPair(after, after.length - tail)) tail--;
  return { start: head, end: before.length - tail, text: after.slice(head, after.length - tail) };
}
