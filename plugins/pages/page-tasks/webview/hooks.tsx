import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { Button, Switch } from "#ui/button.tsx";
import { openFile, openPage } from "#ui/calls.ts";
import { labelOf, SOURCE_LABELS } from "#ui/format.ts";
import { Badge } from "#ui/layout.tsx";
import { Card, List, matching, SearchBox } from "#ui/list.tsx";
import { navigate, route } from "#ui/route.ts";
import { Banner, Empty, Loaded, Problems } from "#ui/states.tsx";
import type { HookList, ListedHook } from "../hooks.ts";
import { HookDetail, NewHook } from "./hook-form.tsx";
import { act, useRead } from "./page.ts";

function controlOf({ name, path, plugin, isEditable, state }: ListedHook, areOn: boolean): ComponentChildren {
  if (plugin) return <Button onClick={() => openPage(["settings", "plugins"])}>Manage its plugin</Button>;
  if (!isEditable) return <Button onClick={() => openFile({ path })}>Open file</Button>;
  const change = (isOn: boolean): Promise<void> =>
    act("changeHook", { path, changes: { enabled: isOn ? null : false } });
  return (
    state !== "unloaded" && (
      <Switch label={`Run the hook ${name}`} checked={state === "on"} disabled={!areOn} onChange={change} />
    )
  );
}

function Hooks({ list: { items, problems, areOn } }: { list: HookList }): VNode {
  const [query, setQuery] = useState("");
  const empty = items.length ? (
    <p class="muted">No hook matches your search.</p>
  ) : (
    <Empty icon="zap" title="There are no hooks yet">
      For example, a hook can protect a file, or format the code after each edit.
    </Empty>
  );
  return (
    <>
      {!areOn && (
        <Banner
          tone="warning"
          actions={<Button onClick={() => openPage(["settings", "all", "hooks"])}>Open settings</Button>}
        >
          Hooks do not run, because the setting "hooks" is off.
        </Banner>
      )}
      <Problems problems={problems} />
      {items.length > 0 && <SearchBox label="Search hooks" value={query} onInput={setQuery} />}
      <List
        label="Hooks"
        items={matching(items, query, ({ name, description, run, plugin }) => [name, description, run, plugin])}
        keyOf={({ key }) => key}
        filter={query}
        empty={empty}
      >
        {(hook) => (
          <Card
            title={hook.name}
            icon={hook.run ? "terminal" : "law"}
            onOpen={hook.isEditable ? () => navigate("hooks", "file", hook.path) : undefined}
            badges={
              <>
                {hook.source && <Badge>{hook.plugin ? `Plugin ${hook.plugin}` : SOURCE_LABELS[hook.source]}</Badge>}
                {hook.state !== "on" && <Badge tone="warning">{hook.state === "off" ? "Off" : "Not loaded"}</Badge>}
              </>
            }
            description={hook.description}
            meta={[
              hook.on && labelOf(hook.on),
              Object.values(hook.match ?? {})
                .flat()
                .join(", "),
              hook.action ? labelOf(hook.action) : hook.run && `Runs ${hook.run}`,
            ]
              .filter(Boolean)
              .join(" · ")}
            actions={controlOf(hook, areOn)}
          />
        )}
      </List>
    </>
  );
}

/** The routes under `hooks`. */
export function HooksPlace(): VNode {
  const [, place, name = ""] = route.value;
  const draw = (list: HookList): VNode => {
    if (place === "new") return <NewHook key={name} list={list} template={name} />;
    return place ? <HookDetail key={name} list={list} path={name} /> : <Hooks list={list} />;
  };
  return <Loaded read={useRead("hooks")}>{draw}</Loaded>;
}
