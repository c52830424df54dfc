import type { VNode } from "preact";
import type { Decision } from "#kernel/contracts/tools";
import { Button } from "#ui/button.tsx";
import { Diff } from "#ui/diff.tsx";
import { useDraftText } from "#ui/drafts.ts";
import { Field } from "#ui/field.tsx";
import { Section } from "#ui/layout.tsx";
import type { ShownRequest } from "../run-reads.ts";
import { act } from "./page.ts";
import { Output } from "./test-result.tsx";

const TEXT = { type: "string" } as const;

/** All of the call is shown, however long it is. */
export function Request({ id, request }: { id: string; request: ShownRequest }): VNode {
  const { title, reason, effects, offers, isQuestion } = request;
  const [note, setNote] = useDraftText(`note ${id} ${request.id}`);
  const decide = (decision: Decision): Promise<void> => act("decide", { id, request: request.id, decision });
  return (
    <div class="panel" data-tone="warning">
      <Section title={title} description={reason}>
        {effects.map(({ text, diff }, index) =>
          diff === undefined ? (
            <Output key={index} text={text} />
          ) : (
            <div key={index}>
              <p>{text}</p>
              {diff && <Diff text={diff} maxLines={Infinity} />}
            </div>
          ),
        )}
        <div class="row">
          <Button kind="primary" icon="check" onClick={() => decide({ approved: true })}>
            {isQuestion ? "Allow once and continue" : "Approve and continue"}
          </Button>
          {offers.map((offer) => (
            <Button key={offer.id} onClick={() => decide({ approved: true, remember: true, offer: offer.id })}>
              Approve, and always allow {offer.text}
            </Button>
          ))}
        </div>
        <Field
          name="note"
          label="Or reject it"
          hint="You can tell the agent what to do instead."
          schema={TEXT}
          value={note}
          onChange={setNote}
        />
        <div class="row">
          <Button icon="close" onClick={() => decide({ approved: false, note })}>
            Reject and continue
          </Button>
        </div>
      </Section>
    </div>
  );
}

/** A run that has finished has nothing left to do without a message. */
export function Reply({ id, endedAt, needsMessage }: { id: string; endedAt?: number; needsMessage: boolean }): VNode {
  const [text, setText] = useDraftText(`reply ${id} ${endedAt}`);
  const prompt = text?.trim() || undefined;
  const hint = needsMessage ? "" : "Leave it empty to continue from where the run stopped. ";
  return (
    <Section title="Continue this run">
      <Field
        name="prompt"
        label="Your answer, or more instructions"
        hint={`${hint}The run's limits start again.`}
        lines={2}
        schema={TEXT}
        value={text}
        onChange={setText}
      />
      <div class="row">
        <Button
          icon="debug-continue"
          disabled={needsMessage && !prompt}
          onClick={() => act("continueRun", { id, prompt })}
        >
          Continue
        </Button>
      </div>
    </Section>
  );
}
