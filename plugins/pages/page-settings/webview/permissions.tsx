import type { VNode } from "preact";
import { APPROVAL_MODES, MODE_CHOICES } from "#kernel/contracts/approval-modes";
import type { Finding } from "#kernel/contracts/commands";
import { Button } from "#ui/button.tsx";
import type { ControlProps } from "#ui/controls.tsx";
import { Section, type Tone } from "#ui/layout.tsx";
import { Banner, Loaded } from "#ui/states.tsx";
import type { Permissions as Data } from "../permissions.ts";
import type { SettingView } from "../setting-view.ts";
import { act, useRead } from "./page.ts";
import { RememberedRules, SettingRules } from "./rules.tsx";
import { type Scoped, WithScope } from "./scope.tsx";

const TONES: Record<Finding["status"], Tone> = {
  ok: "good",
  skipped: "busy",
  warning: "warning",
  unsupported: "warning",
  error: "error",
};

/** A choice is saved at once, so the arrow keys only move the focus. They would otherwise pass through Open access. */
function moveFocus(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const radios = [...event.currentTarget.querySelectorAll("input")];
  radios.at((radios.indexOf(event.target as HTMLInputElement) + step) % radios.length)?.focus();
}

function ModeCards({ attributes: { id }, label, value, onChange }: ControlProps): VNode {
  return (
    <div class="modes" id={id} role="radiogroup" onKeyDown={moveFocus} aria-label={label}>
      {MODE_CHOICES.map((mode) => (
        <label key={mode.value}>
          <input type="radio" name={id} checked={mode.value === value} onChange={() => onChange(mode.value, true)} />
          <strong>{mode.label}</strong>
          <span class="muted">{mode.description}</span>
        </label>
      ))}
    </div>
  );
}

function ChatMode({ thread, mode }: NonNullable<Data["chat"]>): VNode {
  return (
    <Banner actions={<Button onClick={() => act("chooseChatMode", thread)}>Change for this chat…</Button>}>
      The open chat uses <strong>{APPROVAL_MODES[mode]?.label ?? mode}</strong>.
    </Banner>
  );
}

function SandboxState({ items }: { items: SettingView[] }): VNode {
  const inputs = items.filter(({ key }) => key === "approvalMode" || key === "sandbox").map(({ value }) => value);
  return (
    <Loaded read={useRead("sandbox", inputs, { once: true, debounceMs: 0 })} text="Checking the sandbox…">
      {({ status, detail }) => <Banner tone={TONES[status]}>{detail}</Banner>}
    </Loaded>
  );
}

function Content({ items, field, data }: Scoped & { data: Data }): VNode {
  const hasThreshold = items.some(({ key, sources }) => key === "approvalThreshold" && sources.length);
  return (
    <>
      <Section title="Approvals">
        {field("approvalMode", {
          hint: "What the agent may do without asking, in the open chat, new chats and the terminal.",
          control: ModeCards,
        })}
        {data.chat && <ChatMode {...data.chat} />}
        {hasThreshold && field("approvalThreshold")}
        {field("sandbox")}
        <SandboxState items={items} />
      </Section>
      <RememberedRules {...data} />
      <Section title="Commands">
        {field("trustedCommands", { placeholder: "npm test" })}
        {field("commandDenylist", { label: "Denied commands", placeholder: "git push" })}
      </Section>
      <SettingRules {...data} />
    </>
  );
}

export function Permissions(): VNode {
  const read = useRead("permissions");
  return (
    <WithScope>{(scoped) => <Loaded read={read}>{(data) => <Content {...scoped} data={data} />}</Loaded>}</WithScope>
  );
}
