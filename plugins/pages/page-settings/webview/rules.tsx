import type { VNode } from "preact";
import { Button } from "#ui/button.tsx";
import { Badge, Section } from "#ui/layout.tsx";
import { Card, List } from "#ui/list.tsx";
import { navigate } from "#ui/route.ts";
import type { Permissions } from "../permissions.ts";
import { act } from "./page.ts";

const ICONS = { command: "terminal", "read-only": "eye", host: "globe", path: "folder" };

export function RememberedRules({ project, remembered }: Permissions): VNode {
  const description = remembered?.length
    ? "These are allowed without asking. The rules are yours alone, and are stored outside the repository."
    : "There are no rules yet. When you allow something for this project in an approval request, it is listed here.";
  return (
    <Section
      title={`Remembered for ${project}`}
      description={
        remembered ? description : "Rules are not remembered, because the plugin permission-rules is disabled."
      }
    >
      <List label="Remembered rules" items={remembered ?? []} keyOf={({ id }) => id}>
        {({ id, kind, text, lastUsed }) => (
          <Card
            title={text}
            icon={ICONS[kind]}
            meta={`Last used ${lastUsed}`}
            actions={
              <Button label={`Remove ${text}`} onClick={() => act("removeRule", id)}>
                Remove
              </Button>
            }
          />
        )}
      </List>
    </Section>
  );
}

export function SettingRules({ fromSettings }: Permissions): VNode {
  return (
    <Section
      title="All rules from the settings"
      description={fromSettings.length ? "These apply in this project now." : "The settings have no rules."}
      actions={
        <Button kind="link" onClick={() => navigate("tools")}>
          Choose when each tool may run
        </Button>
      }
    >
      <List label="Rules from the settings" items={fromSettings} keyOf={({ key, source }) => `${key} ${source}`}>
        {({ key, label, values, source }) => (
          <Card
            title={label}
            badges={<Badge tone="busy">From {source}</Badge>}
            actions={<code class="muted">{key}</code>}
          >
            <div class="row values">
              {values.map((value) => (
                <code key={value}>{value}</code>
              ))}
            </div>
          </Card>
        )}
      </List>
    </Section>
  );
}
