import type { VNode } from "preact";

export function Icon({ name }: { name: string }): VNode {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

export function IconButton({ icon, label, onClick }: { icon: string; label: string; onClick: () => void }): VNode {
  return (
    <button type="button" class="quiet" title={label} aria-label={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}
