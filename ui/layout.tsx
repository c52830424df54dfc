import type { ComponentChildren, VNode } from "preact";
import { useId } from "preact/hooks";
import { Button } from "./button.tsx";
import { Icon } from "./icon.tsx";
import { navigate } from "./route.ts";

export type Tone = "good" | "busy" | "warning" | "error";

interface HeaderProps {
  title: string;
  description?: ComponentChildren;
  /** Shown after the title. */
  badges?: ComponentChildren;
  /** A link above the title, to a route. */
  back?: { label: string; to: string[] };
  /** For a place that is shown below the page's own header and tabs. */
  nested?: boolean;
  /** Buttons. */
  children?: ComponentChildren;
}

/** Each place in a page has exactly one that is not `nested`. */
export function Header({ title, description, badges, back, nested, children }: HeaderProps): VNode {
  const Heading = nested ? "h2" : "h1";
  return (
    <header class="page-header">
      {back && (
        <Button kind="link" icon="arrow-left" onClick={() => navigate(...back.to)}>
          {back.label}
        </Button>
      )}
      <div class="row">
        <Heading tabIndex={-1}>{title}</Heading>
        {badges}
        <div class="row end">{children}</div>
      </div>
      {description && <p class="muted">{description}</p>}
    </header>
  );
}

interface TabsProps<Id extends string> {
  label: string;
  tabs: { id: Id; label: string; count?: number }[];
  current: Id;
  /** By default, a tab's id is its route. */
  onSelect?: (id: Id) => void;
  /** Draws them as filters. */
  chips?: boolean;
}

export function Tabs<Id extends string>({ label, tabs, current, onSelect = navigate, chips }: TabsProps<Id>): VNode {
  const buttons = tabs.map((tab) => (
    <button
      key={tab.id}
      type="button"
      aria-current={!chips && tab.id === current ? "page" : undefined}
      aria-pressed={chips ? tab.id === current : undefined}
      onClick={() => onSelect(tab.id)}
    >
      {tab.label} {tab.count ? <span class="count">{tab.count}</span> : null}
    </button>
  ));
  return chips ? (
    <div class="chips" role="group" aria-label={label}>
      {buttons}
    </div>
  ) : (
    <nav class="tabs" aria-label={label}>
      {buttons}
    </nav>
  );
}

interface SectionProps {
  title: string;
  description?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Section({ title, description, actions, children }: SectionProps): VNode {
  const id = useId();
  return (
    <div class="section" role="group" aria-labelledby={id}>
      <div>
        <div class="row">
          <h2 id={id}>{title}</h2>
          <div class="row end">{actions}</div>
        </div>
        {description && <p class="muted">{description}</p>}
      </div>
      {children}
    </div>
  );
}

export function Disclosure({
  title,
  open,
  children,
}: {
  title: ComponentChildren;
  open?: boolean;
  children: ComponentChildren;
}): VNode {
  return (
    <details open={open}>
      <summary>
        <Icon name="chevron-right" />
        {title}
      </summary>
      <div class="stack">{children}</div>
    </details>
  );
}

/** The main content, and beside it a narrow column. In a narrow page, the column comes after it. */
export function Columns({ aside, children }: { aside: ComponentChildren; children: ComponentChildren }): VNode {
  return (
    <div class="columns">
      <div class="stack">{children}</div>
      <div class="stack aside">{aside}</div>
    </div>
  );
}

export function Badge({
  tone,
  icon,
  title,
  children,
}: {
  tone?: Tone;
  icon?: string;
  title?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <span class="badge" data-tone={tone} title={title}>
      {icon && <Icon name={icon} />}
      {children}
    </span>
  );
}

/** Labelled values. Those with no value are left out. */
export function Facts({ facts }: { facts: [label: string, value: ComponentChildren][] }): VNode {
  return (
    <dl class="facts">
      {facts
        .filter(([, value]) => value || value === 0)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
