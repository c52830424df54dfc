import { mountPage } from "#ui/mount.tsx";
import "./agents.css";
import type { VNode } from "preact";
import { route } from "#ui/route.ts";
import { Loaded } from "#ui/states.tsx";
import type { Catalog } from "../reads.ts";
import { AgentDetail } from "./detail.tsx";
import { AgentList } from "./list.tsx";
import { CopiedAgent, NewAgent } from "./new.tsx";
import { useRead } from "./page.ts";

function Place({ catalog }: { catalog: Catalog }): VNode {
  const [place, name = ""] = route.value;
  if (place === "new") return <NewAgent key={name} catalog={catalog} template={name} />;
  if (place === "copy") return <CopiedAgent key={name} catalog={catalog} name={name} />;
  if (place !== "file" && place !== "agent") return <AgentList catalog={catalog} />;
  const agent = catalog.items.find((each) => (place === "file" ? each.path : each.name) === name);
  return <AgentDetail key={name} catalog={catalog} agent={agent} />;
}

mountPage("agents", () => <Loaded read={useRead("catalog")}>{(catalog) => <Place catalog={catalog} />}</Loaded>);
