/** The items of `now` that are not in `before`. Each earlier item cancels one with the same key. */
export function newAmong<Item>(now: Item[], before: Item[], keyOf: (item: Item) => string): Item[] {
  const excused = new Map<string, number>();
  for (const key of before.map(keyOf)) excused.set(key, (excused.get(key) ?? 0) + 1);
  return now.filter((item) => {
    const left = excused.get(keyOf(item)) ?? 0;
    excused.set(keyOf(item), left - 1);
    return left <= 0;
  });
}
