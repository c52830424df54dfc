import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Icon } from "#ui/icon.tsx";
import { routeTo } from "../routes.ts";
import { outbox } from "./outbox.ts";
import { refusals } from "./refusals.ts";
import { isOffline } from "./stream.ts";

function Connection(): VNode {
  const unsent = outbox.value.length ? " What you sent will be delivered later." : "";
  const [refusedThread] = refusals.value[0] ?? [];
  return (
    <div role="status">
      {isOffline.value && (
        <p class="offline notice">
          <Icon name="debug-disconnect" />
          <span>There is no connection. Trying again…{unsent}</span>
        </p>
      )}
      {refusedThread && (
        <a class="offline notice" href={routeTo("runs", refusedThread)}>
          <Icon name="warning" />
          <span>Something that you sent was not delivered. Open its thread to see why.</span>
        </a>
      )}
    </div>
  );
}

interface Props {
  title: string;
  /** The route that the arrow before the title leads to. */
  back?: string;
  children: ComponentChildren;
}

/** One screen of the page. */
export function Frame({ title, back, children }: Props): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => void (document.title = back ? `${title} - SleepyCode` : "SleepyCode"), [title]);
  // A screen reader starts again at the top of the new screen.
  useEffect(() => heading.current?.focus(), []);
  return (
    <main>
      <header class="top line">
        {back && (
          <a class="back" href={back} aria-label="Back">
            <Icon name="arrow-left" />
          </a>
        )}
        <h1 class="clipped" ref={heading} tabIndex={-1}>
          {title}
        </h1>
      </header>
      <Connection />
      {children}
    </main>
  );
}
