import type { VNode } from "preact";
import { Button } from "#ui/button.tsx";
import { openPage } from "#ui/calls.ts";
import { Header, Tabs } from "#ui/layout.tsx";
import { Banner, Problems } from "#ui/states.tsx";
import { useRead } from "./page.ts";

const isInFile = ({ path }: { path: string }): boolean => /[/\\]/.test(path);

export function SettingsHeader({ tabs, current }: { tabs: { id: string; label: string }[]; current: string }): VNode {
  // If this read fails, the section's own read says why.
  const problems = useRead("problems").value ?? [];
  return (
    <>
      <Header title="Settings">
        <Button icon="graph" onClick={() => openPage(["usage"])}>
          Usage &amp; Billing
        </Button>
      </Header>
      <Tabs label="Sections" tabs={tabs} current={current} />
      <Problems problems={problems.filter(isInFile)} />
      {problems
        .filter((problem) => !isInFile(problem))
        .map(({ path, message, severity }) => (
          <Banner key={message} tone={severity}>
            In the {path}: {message}
          </Banner>
        ))}
    </>
  );
}
