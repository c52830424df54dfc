// The questions that an act or its command asks.
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { PageQuestion } from "#kernel/contracts/pages";
import { Button } from "./button.tsx";
import { Card, List, matching, SearchBox } from "./list.tsx";
import { onMessage, post } from "./page-host.ts";

const CHOICES_WITHOUT_SEARCH = 8;
const asked = signal<{ id: number; question: PageQuestion }[]>([]);

function forget(id: number): void {
  asked.value = asked.value.filter((each) => each.id !== id);
}

onMessage("question", (message) => (asked.value = [...asked.value, message]));
onMessage("withdraw", ({ question }) => forget(question));

function Question({ id, question }: { id: number; question: PageQuestion }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [text, setText] = useState((question.kind === "input" && question.initial) || "");
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  const answer = (value?: string | boolean): void => {
    // Closing it first gives the focus back to where it was.
    dialog.current?.close();
    post({ type: "answer", question: id, value });
    forget(id);
  };
  return (
    <dialog ref={dialog} aria-labelledby="question" onCancel={() => answer()}>
      <div class="stack">
        <h2 id="question">{question.text}</h2>
        {question.kind === "confirm" && question.detail && (
          <p class="detail" tabIndex={0}>
            {question.detail}
          </p>
        )}
        {question.kind === "input" && (
          <input
            {...(question.secret ? ({ type: "password" } as const) : ({ type: "text" } as const))}
            aria-labelledby="question"
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
            onKeyDown={(event) => {
              if (event.key !== "Enter" || event.isComposing) return;
              // Otherwise the key would also press the button that gets the focus back.
              event.preventDefault();
              answer(text);
            }}
          />
        )}
        {question.kind === "pick" && (
          <>
            {question.choices.length > CHOICES_WITHOUT_SEARCH && (
              <SearchBox label="Search" value={text} onInput={setText} />
            )}
            <div class="choices">
              <List
                label="Choices"
                items={matching(question.choices, text, ({ label, description }) => [label, description])}
                keyOf={({ value }) => value}
                filter={text}
                empty={<p class="muted">Nothing matches your search.</p>}
              >
                {({ value, label, description }) => (
                  <Card title={label} description={description} onOpen={() => answer(value)} />
                )}
              </List>
            </div>
          </>
        )}
        <div class="row end">
          <Button onClick={() => answer()}>Cancel</Button>
          {question.kind === "confirm" && question.no && <Button onClick={() => answer(false)}>{question.no}</Button>}
          {question.kind !== "pick" && (
            <Button kind="primary" onClick={() => answer(question.kind === "confirm" || text)}>
              {question.kind === "confirm" ? question.yes : "OK"}
            </Button>
          )}
        </div>
      </div>
    </dialog>
  );
}

export function Questions(): VNode | null {
  const [first] = asked.value;
  return first ? <Question key={first.id} id={first.id} question={first.question} /> : null;
}
