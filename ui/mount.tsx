import "@vscode/codicons/dist/codicon.css";
import "./styles/page.css";
import { type FunctionComponent, render, type VNode } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { failureOf } from "./calls.ts";
import { Notices } from "./notices.tsx";
import { post } from "./page-host.ts";
import { Questions } from "./questions.tsx";
import { navigate } from "./route.ts";
import { Failure } from "./states.tsx";

function Guarded({ Content }: { Content: FunctionComponent }): VNode {
  const [error, reset] = useErrorBoundary() as [unknown, () => void];
  const startAgain = (): void => {
    navigate();
    reset();
  };
  return error ? <Failure failure={failureOf(error)} onRetry={startAgain} /> : <Content />;
}

/** Starts a page. `id` is the id of its `main` element. */
export function mountPage(id: string, Content: FunctionComponent): void {
  // The second click of a double click would land on whatever the first one put there.
  addEventListener(
    "click",
    (event) =>
      event.detail > 1 && event.target instanceof Element && event.target.closest("button") && event.stopPropagation(),
    { capture: true },
  );
  post({ type: "ready" });
  render(
    <>
      <main id={id} class="stack">
        <Guarded Content={Content} />
      </main>
      <Notices />
      <Questions />
    </>,
    document.body,
  );
}
