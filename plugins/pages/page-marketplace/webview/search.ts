// The search box and what it finds on the network. It outlives the Browse tab, so that Back fetches nothing again.
import { useRef, useState } from "preact/hooks";
import type { MarketplaceBrowser, Offer, SourceContents } from "#kernel/contracts/marketplace-browser";
import type { Reading } from "#ui/connect.ts";
import { matching } from "#ui/list.tsx";
import { route } from "#ui/route.ts";
import { currentFilter, type Filter } from "./frame.tsx";
import { useRead } from "./page.ts";

/** SkillsMP allows 50 searches per day, so this is longer than the pause between two keys. */
const PAUSE_MS = 700;
const MIN_LETTERS = 3;

export interface Search {
  typed: string;
  meaning: ReturnType<MarketplaceBrowser["meaningOf"]>;
  type(this: void, text: string): void;
  isSubmitted: boolean;
  submit(this: void): void;
  sort: "popular" | "recent";
  /** Whether SkillsMP is asked at all. */
  wantsSkills: boolean;
  /** The text is too short to search for without Enter. */
  isTooShort: boolean;
  skills: Offer[];
  lastPage: Reading<{ hasNext: boolean }>;
  showMore(this: void): void;
  contents: Reading<SourceContents | undefined>;
}

export const searchText = ({ name, description, from, keywords = [] }: Offer): string[] => [
  name,
  description,
  from,
  ...keywords,
];

export function useSearch(isBrowsing: boolean): Search {
  const [typed, setTyped] = useState("");
  const [isSubmitted, setSubmitted] = useState(false);
  const [more, setMore] = useState<{ key: string; page: number; earlier: Offer[] }>();
  const chosen = useRef<{ filter?: Filter; sort: Search["sort"] }>({ sort: "popular" });
  if (isBrowsing)
    chosen.current = { filter: currentFilter(), sort: route.value.includes("recent") ? "recent" : "popular" };
  const { filter, sort } = chosen.current;
  const query = typed.trim();
  const meaning = useRead("meaning", query, { once: true, debounceMs: 0 }).value ?? "words";

  const key = `${sort} ${query}`;
  const { page = 1, earlier = [] } = more?.key === key ? more : {};
  const wantsSkills = meaning === "words" && (filter === "all" || filter === "skills");
  const isTooShort = !isSubmitted && query.length > 0 && query.length < MIN_LETTERS;
  const debounceMs = query && !isSubmitted && page === 1 ? PAUSE_MS : 0;
  const lastPage = useRead(
    "search",
    { query, sort, page },
    { once: true, debounceMs, skip: !wantsSkills || isTooShort },
  );
  const contents = useRead(
    "lookIn",
    { text: query, isSubmitted },
    { once: true, debounceMs, skip: meaning === "words" },
  );

  const found = [...earlier, ...(lastPage.value?.offers ?? [])];
  // Until the answer comes, the earlier one is narrowed down.
  const shown = lastPage.isLoading && page === 1 ? matching(found, query, searchText) : found;
  const skills = [...new Map(shown.map((offer) => [offer.key, offer])).values()];
  return {
    typed,
    type(text) {
      setTyped(text);
      if (text.trim() === query) return;
      setSubmitted(false);
      setMore(undefined);
    },
    isSubmitted,
    submit() {
      setSubmitted(true);
      if (lastPage.isLoading || lastPage.failure) lastPage.retry();
      if (contents.failure) contents.retry();
    },
    meaning,
    sort,
    wantsSkills,
    isTooShort,
    skills,
    lastPage,
    showMore: () => !lastPage.isLoading && setMore({ key, page: page + 1, earlier: skills }),
    contents,
  };
}
