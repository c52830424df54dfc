export interface Span {
  start: number;
  end: number;
}

interface Change {
  rangeOffset: number;
  rangeLength: number;
  text: string;
}

/** Where a span lies after the changes of one event. One that is edited inside keeps its start. */
export function moved(span: Span, changes: readonly Change[]): Span {
  return changes.reduce(({ start, end }, { rangeOffset, rangeLength, text }) => {
    const growth = text.length - rangeLength;
    if (rangeOffset + rangeLength <= start) return { start: start + growth, end: end + growth };
    return rangeOffset < end ? { start, end: Math.max(start, end + growth) } : { start, end };
  }, span);
}
