// What a page shows while it has no data to show, and when something is wrong.
import type { ComponentChildren, VNode } from "preact";
import type { PageFailure, PageProblem } from "#kernel/contracts/pages";
import { ActionButtons, Button } from "./button.tsx";
import { openFile } from "./calls.ts";
import type { Reading } from "./connect.ts";
import { Icon } from "./icon.tsx";
import type { Tone } from "./layout.tsx";

const ICONS: Record<Tone, string> = { good: "pass", busy: "info", warning: "warning", error: "error" };
const LISTED_PROBLEMS = 20;

export function Banner({
  tone = "busy",
  actions,
  children,
}: {
  tone?: Tone;
  actions?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <div class="banner" data-tone={tone} role={tone === "error" ? "alert" : "status"}>
      <Icon name={ICONS[tone]} />
      <div class="banner-text">{children}</div>
      <div class="row">{actions}</div>
    </div>
  );
}

export function Failure({ failure, onRetry }: { failure: PageFailure; onRetry?: () => void }): VNode {
  const actions = (
    <>
      <ActionButtons actions={failure.actions} onRun={onRetry} />
      {onRetry && <Button onClick={onRetry}>Try again</Button>}
    </>
  );
  return (
    <Banner tone="error" actions={actions}>
      {failure.text}
    </Banner>
  );
}

export function Loading({ text = "Loading…" }: { text?: string }): VNode {
  return (
    <p class="loading muted" role="status">
      <Icon name="loading codicon-modifier-spin" /> {text}
    </p>
  );
}

export function Empty({
  icon = "inbox",
  title,
  actions,
  children,
}: {
  icon?: string;
  title: string;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}): VNode {
  return (
    <div class="empty">
      <Icon name={icon} />
      <strong>{title}</strong>
      <p class="muted">{children}</p>
      <div class="row">{actions}</div>
    </div>
  );
}

/** Draws a read's value, or else its loading or error state. */
export function Loaded<Value>({
  read,
  text,
  children,
}: {
  read: Reading<Value>;
  text?: string;
  children: (value: Value) => ComponentChildren;
}): VNode {
  if (read.failure) return <Failure failure={read.failure} onRetry={() => read.retry()} />;
  return read.result ? <>{children(read.result.value)}</> : <Loading text={text} />;
}

/** The file's name, which opens the file. */
export function FileButton({ path, line }: { path: string; line?: number }): VNode {
  const name = `${path.split(/[\\/]/).slice(-2).join("/")}${line ? `:${line}` : ""}`;
  return (
    <button type="button" class="link" title={`Open ${path}`} onClick={() => void openFile({ path, line })}>
      {name}
    </button>
  );
}

export function Problems({ problems }: { problems: PageProblem[] }): VNode {
  return (
    <>
      {problems.slice(0, LISTED_PROBLEMS).map(({ path, line, message, severity, actions }, index) => (
        <Banner key={index} tone={severity} actions={<ActionButtons actions={actions} />}>
          <FileButton path={path} line={line} /> {message}
        </Banner>
      ))}
      {problems.length > LISTED_PROBLEMS && (
        <p class="muted">There are {problems.length - LISTED_PROBLEMS} more problems.</p>
      )}
    </>
  );
}
