// Which settings file the fields save to.
import { signal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import type { SavedIn } from "#kernel/contracts/setting-sources";
import { Button } from "#ui/button.tsx";
import { Tabs } from "#ui/layout.tsx";
import { Loaded } from "#ui/states.tsx";
import type { SettingView } from "../setting-view.ts";
import { act, useRead } from "./page.ts";
import { SettingField, type SettingFieldProps } from "./setting-field.tsx";

const chosen = signal<SavedIn>("user");
const SCOPES: { id: SavedIn; label: string }[] = [
  { id: "user", label: "For me" },
  { id: "workspace", label: "For this project" },
];
const HINTS: Record<SavedIn, string> = {
  user: "Changes are saved at once, for all your projects.",
  workspace: "Changes are saved at once, in a file that you can commit.",
};

export interface Scoped {
  items: SettingView[];
  where: SavedIn;
  /** Null if the setting's plugin is disabled. */
  field: (key: string, options?: Partial<SettingFieldProps>) => VNode | null;
}

export function WithScope({ children }: { children: (scoped: Scoped) => ComponentChildren }): VNode {
  return (
    <Loaded read={useRead("settings")}>
      {({ items, hasProject }) => {
        const where = hasProject ? chosen.value : "user";
        const field: Scoped["field"] = (key, options) => {
          const view = items.find((each) => each.key === key);
          return view ? <SettingField key={`${where} ${key}`} view={view} where={where} {...options} /> : null;
        };
        return (
          <>
            <div class="row">
              {hasProject && (
                <Tabs chips label="Save changes" tabs={SCOPES} current={where} onSelect={(id) => (chosen.value = id)} />
              )}
              <span class="muted">{HINTS[where]}</span>
              <div class="row end">
                <Button kind="link" icon="go-to-file" onClick={() => act("openSettingsFile", { where })}>
                  Open the settings file
                </Button>
              </div>
            </div>
            {children({ items, where, field })}
          </>
        );
      }}
    </Loaded>
  );
}
