import type { VNode } from "preact";
import type { InstalledItem } from "#kernel/contracts/marketplace-browser";
import { Button } from "#ui/button.tsx";
import { openPage } from "#ui/calls.ts";
import type { Reading } from "#ui/connect.ts";
import { count } from "#ui/format.ts";
import { Section } from "#ui/layout.tsx";
import { matching, SearchBox } from "#ui/list.tsx";
import { navigate } from "#ui/route.ts";
import { Banner, Failure, Loaded, Loading, Problems } from "#ui/states.tsx";
import type { Marketplaces } from "../reads.ts";
import { currentFilter, Filters, passes } from "./frame.tsx";
import { NoMarketplaces } from "./marketplaces.tsx";
import { Offers } from "./offers.tsx";
import { act } from "./page.ts";
import { type Search, searchText } from "./search.ts";

/** Above the skills, which would otherwise be out of reach. */
const FIRST_BUNDLES = 6;

interface Props {
  search: Search;
  installed: InstalledItem[];
}

function InSource({
  search: { meaning, contents, isSubmitted, submit, typed },
  installed,
  added,
}: Props & { added?: Marketplaces }): VNode {
  if (meaning === "other" && !isSubmitted)
    return (
      <Banner
        actions={
          <Button kind="primary" onClick={submit}>
            Look inside
          </Button>
        }
      >
        This looks like a folder or a link. Press Enter to see what you can install from it.
      </Banner>
    );
  if (contents.failure) return <Failure failure={contents.failure} onRetry={() => contents.retry()} />;
  if (contents.isLoading || !contents.value) return <Loading text="Looking inside…" />;
  const { source: from, offers, marketplace } = contents.value;
  const isAdded = added?.items.some((each) => each.source === from);
  const filter = currentFilter();
  return (
    <Section title={`In ${from}`}>
      {marketplace && (
        <Banner
          actions={
            !isAdded && (
              <Button kind="primary" icon="add" onClick={() => act("addMarketplace", marketplace)}>
                Add marketplace
              </Button>
            )
          }
        >
          {isAdded
            ? "You have added this marketplace. Clear the search to see its bundles."
            : "This is a marketplace. Add it to browse its bundles."}
        </Banner>
      )}
      <Offers
        label="In this source"
        offers={offers.filter((offer) => passes(filter, offer))}
        installed={installed}
        filter={typed + filter}
        empty={offers.length > 0 && <p class="muted">The filter hides what is in this source. Choose All to see it.</p>}
      />
    </Section>
  );
}

function Bundles({ search: { typed, sort }, installed, added }: Props & { added: Marketplaces }): VNode | null {
  const filter = currentFilter();
  const isBrief = filter === "all";
  if (!added.items.length) return isBrief ? null : <NoMarketplaces />;
  const found = matching(added.offers, typed, searchText).filter((offer) => passes(filter, offer));
  const byName = new Set(matching(found, typed, ({ name }) => [name]));
  const offers = [...byName, ...found.filter((offer) => !byName.has(offer))];
  return (
    <Section
      title="From your marketplaces"
      actions={
        isBrief && offers.length > FIRST_BUNDLES ? (
          <Button kind="link" onClick={() => navigate(sort, "bundles")}>
            Show all {count(offers.length, "bundle")}
          </Button>
        ) : (
          offers.length > 0 && <span class="muted">{count(offers.length, "bundle")}</span>
        )
      }
    >
      <Problems problems={added.problems.filter(({ severity }) => severity === "error")} />
      <Offers
        label="Bundles"
        offers={isBrief ? offers.slice(0, FIRST_BUNDLES) : offers}
        installed={installed}
        filter={typed + filter}
        empty={<p class="muted">No bundle matches.</p>}
      />
    </Section>
  );
}

function Skills({ search: { typed, sort, skills, lastPage, isTooShort, showMore }, installed }: Props): VNode {
  const { isLoading, failure, value } = lastPage;
  const nothing = isTooShort ? "Type more, or press Enter to search." : "No skill matches. Try other words.";
  return (
    <Section
      title={typed.trim() ? "Skills from SkillsMP" : `${sort === "recent" ? "Recent" : "Popular"} skills from SkillsMP`}
      actions={
        <select
          aria-label="Sort the skills"
          value={sort}
          onInput={(event) => navigate(event.currentTarget.value, currentFilter())}
        >
          <option value="popular">Most stars</option>
          <option value="recent">Last changed</option>
        </select>
      }
    >
      <Offers
        label="Skills"
        offers={skills}
        installed={installed}
        filter={typed + sort}
        empty={!isLoading && !failure && <p class="muted">{nothing}</p>}
      />
      {failure && <Failure failure={failure} onRetry={() => lastPage.retry()} />}
      {value?.hasNext && skills.length > 0 && (
        <div class="row">
          <Button onClick={showMore}>Show more</Button>
        </div>
      )}
      {isLoading && <Loading text="Searching SkillsMP…" />}
    </Section>
  );
}

export function Browse({ added, ...props }: Props & { added: Reading<Marketplaces> }): VNode {
  const { typed, type, submit, meaning, wantsSkills } = props.search;
  const filter = currentFilter();
  return (
    <>
      <div onKeyDown={({ key, isComposing }) => key === "Enter" && !isComposing && submit()}>
        <SearchBox label="Search, or paste a link or a folder" value={typed} onInput={type} />
      </div>
      <Filters>
        {filter === "servers" && (
          <Button kind="link" onClick={() => openPage(["settings", "mcp"])}>
            Add a server by its command or URL
          </Button>
        )}
      </Filters>
      {meaning !== "words" && <InSource {...props} added={added.value} />}
      {meaning === "words" && filter !== "skills" && (
        <Loaded read={added}>{(value) => <Bundles {...props} added={value} />}</Loaded>
      )}
      {wantsSkills && <Skills {...props} />}
    </>
  );
}
