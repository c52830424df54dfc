import type { VNode } from "preact";
import { Button } from "#ui/button.tsx";
import { openFile } from "#ui/calls.ts";
import { CodeBlock } from "#ui/code-block.tsx";
import { FileForm, useForm } from "#ui/form.tsx";
import { Disclosure, Facts, Header, Section } from "#ui/layout.tsx";
import { NewFileFields, newFileOf } from "#ui/new-file.tsx";
import { navigate } from "#ui/route.ts";
import { Banner, Empty, Loaded, Problems } from "#ui/states.tsx";
import type { PluginView } from "../plugins.ts";
import { act, useRead } from "./page.ts";
import { ALL_PLUGINS, PluginBadges, PluginSwitch } from "./plugins-parts.tsx";

function Contents({ plugin: { path, source } }: { plugin: PluginView }): VNode {
  return (
    <Loaded read={useRead("pluginFacts", path)}>
      {({ facts: { notes = [], adds = [], sections = [] } = {}, manifest }) => (
        <>
          {source !== "built-in" && <p>{notes.join(" ")}</p>}
          {[{ heading: "What it adds and uses", lines: adds }, ...sections]
            .filter(({ lines }) => lines.length)
            .map(({ heading, lines }) => (
              <Section key={heading} title={heading}>
                <ul>
                  {lines.map((line, index) => (
                    <li key={index}>{line}</li>
                  ))}
                </ul>
              </Section>
            ))}
          {manifest && (
            <Disclosure title="Manifest">
              <CodeBlock code={manifest} language="yaml" />
            </Disclosure>
          )}
        </>
      )}
    </Loaded>
  );
}

export function PluginDetail({ plugin }: { plugin: PluginView | undefined }): VNode {
  if (!plugin)
    return (
      <>
        <Header nested title="Plugin" back={ALL_PLUGINS} />
        <Empty icon="extensions" title="This plugin no longer exists" />
      </>
    );
  const { id, path, description, source, reason, version, format, origin, isOutranked, problems } = plugin;
  const isAdded = source !== "built-in";
  return (
    <>
      <Header nested title={id} back={ALL_PLUGINS} badges={<PluginBadges plugin={plugin} />} description={description}>
        {origin && !isOutranked && (
          <Button icon="sync" onClick={() => act("updatePlugin", id)}>
            Check for an update
          </Button>
        )}
        {isAdded && !format && (
          <Button icon="go-to-file" onClick={() => openFile({ path })}>
            Open file
          </Button>
        )}
        {isAdded && !isOutranked && (
          <Button icon="trash" onClick={async () => (await act("removePlugin", id)) && navigate("plugins")}>
            Remove
          </Button>
        )}
        <PluginSwitch plugin={plugin} />
      </Header>
      {problems.length ? <Problems problems={problems} /> : reason && <Banner>{reason}</Banner>}
      {(version ?? origin) && (
        <Facts
          facts={[
            ["Version", version],
            ["Installed from", origin],
          ]}
        />
      )}
      <Contents plugin={plugin} />
    </>
  );
}

export function NewPlugin(): VNode {
  const form = useForm({ id: "new plugin", schema: { properties: { name: { type: "string" } } }, values: {} });
  return (
    <>
      <Header
        nested
        title="New plugin"
        back={ALL_PLUGINS}
        description="SleepyCode writes a small plugin that works, with one tool and a test, and opens its code."
      />
      <FileForm
        form={form}
        createLabel="Create plugin"
        onSave={async (_, values) => navigate("plugins", "file", await act("newPlugin", newFileOf(values)))}
      >
        <NewFileFields form={form} nameHint="Lowercase letters, digits and -, such as word-count." />
      </FileForm>
    </>
  );
}
