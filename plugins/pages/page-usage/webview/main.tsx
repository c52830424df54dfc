import { mountPage } from "#ui/mount.tsx";
import "./usage.css";
import { Button } from "#ui/button.tsx";
import { Header } from "#ui/layout.tsx";
import { AccountSection } from "./account.tsx";
import { ActivitySection } from "./activity.tsx";
import { act } from "./page.ts";

mountPage("usage", () => (
  <>
    <Header title="Usage & Billing">
      <Button icon="refresh" onClick={() => act("refresh")}>
        Refresh
      </Button>
    </Header>
    <ActivitySection />
    <AccountSection />
  </>
));
