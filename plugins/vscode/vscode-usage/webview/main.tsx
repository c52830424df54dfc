import "./usage.css";
import { render, type VNode } from "preact";
import type { Account, Activity, FromPage, ToPage } from "../protocol.ts";
import { AccountSection } from "./account.tsx";
import { ActivitySection } from "./activity.tsx";

declare const pageHost: {
  postMessage(message: FromPage): void;
  getState(): number | undefined;
  setState(days: number): void;
};

const editor = pageHost;
const post = (message: FromPage): void => editor.postMessage(message);
const shown: { activity?: Activity; account?: Account } = {};

function read(days = editor.getState() ?? 30, fresh = false): void {
  editor.setState(days);
  post({ type: "read", days, fresh });
}

function Page({ activity, account }: typeof shown): VNode {
  return (
    <main id="usage">
      <header>
        <h1>Usage &amp; Billing</h1>
        <button type="button" onClick={() => read(undefined, true)}>
          Refresh
        </button>
      </header>
      {activity && <ActivitySection activity={activity} onPeriod={read} />}
      {account && <AccountSection account={account} post={post} />}
    </main>
  );
}

addEventListener("message", ({ data }: MessageEvent<ToPage>) =>
  render(<Page {...Object.assign(shown, data)} />, document.body),
);
render(<Page />, document.body);
read();
