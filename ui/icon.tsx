import type { VNode } from "preact";

/** An unknown name shows the default tool icon. */
export function ToolIcon({ name = "" }: { name?: string }): VNode {
  return <span class={`tool-icon codicon codicon-${/^[a-z0-9-]+$/.test(name) ? name : "tools"}`} aria-hidden="true" />;
}

export function Icon({ name, color }: { name: string; color?: string }): VNode {
  return <span class={`codicon codicon-${name}`} style={color ? { color } : undefined} aria-hidden="true" />;
}

interface Props {
  icon: string;
  label: string;
  disabled?: boolean;
  expanded?: boolean;
  onClick: () => void;
}

export function IconButton({ icon, label, disabled, expanded, onClick }: Props): VNode {
  return (
    <button
      type="button"
      class="quiet"
      title={label}
      aria-label={label}
      aria-expanded={expanded}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
