const MAX_PAGES = 200;

/** Follows a list's cursors to its end. */
export async function allPages<Page extends { nextCursor?: string }>(
  fetchPage: (params: { cursor?: string }) => Promise<Page>,
): Promise<Page[]> {
  const pages = [await fetchPage({})];
  for (let cursor = pages[0]?.nextCursor; cursor; cursor = pages.at(-1)?.nextCursor) {
    if (pages.length === MAX_PAGES)
      throw new Error(`The server's list is longer than the limit of ${MAX_PAGES} pages.`);
    pages.push(await fetchPage({ cursor }));
  }
  return pages;
}
