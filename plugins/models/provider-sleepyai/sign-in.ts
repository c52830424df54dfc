import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, inject, injectable, recordOf, SleepyError } from "#kernel/api";
import type { CommandInput } from "#kernel/contracts/commands";
import { HOST, type Host } from "#kernel/contracts/kernel";
import { type Connection, type LoginTarget, modelFlagOf } from "#kernel/contracts/logins";
import type { ModelFailureDetails } from "#kernel/contracts/model-failures";
import { OAUTH, type OAuth } from "#kernel/contracts/oauth";
import { AuthSession, signInFrom } from "./auth-session.ts";
import { Credentials, KEY_VARIABLE } from "./credentials.ts";
import { SERVICE } from "./failures.ts";
import { fieldsOf, numberOf, textOf } from "./fields.ts";
import type { SleepyModels } from "./models.ts";

const USUAL_PORT = 40_822;
const CANCELLED = Symbol("cancelled");
const OAUTH_PATH = "/api/auth/oauth";
const CLIENT_ID = "sleepy-cli";
const DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code";
/** RFC 8628's default interval, and its step on `slow_down`. */
const POLL_SECONDS = 5;
const DEVICE_LIFE_SECONDS = 900;
const REFUSALS: Record<string, string> = {
  expired_token: "The code expired before it was entered.",
  access_denied: "The sign-in was declined.",
};

type Post = (path: string, body: Record<string, string>) => Promise<unknown>;

@injectable()
export class SignInFlow {
  constructor(
    @inject(AuthSession) private readonly session: AuthSession,
    @inject(Credentials) private readonly credentials: Credentials,
    @inject(HOST) private readonly host: Host,
  ) {}

  async run(
    models: SleepyModels,
    withCode: boolean,
    input: CommandInput,
    target: LoginTarget = {},
  ): Promise<Connection | undefined> {
    const { credentials } = this;
    const { signal, workspace } = input;
    const oauth = await workspace.get(OAUTH);
    const post: Post = (path, body) =>
      this.session.request(OAUTH_PATH + path, { json: { ...body, client_id: CLIENT_ID }, signal });
    // A browser on another machine cannot reach a listener on this one.
    const flow =
      withCode || this.host.env.SSH_CONNECTION
        ? byDevice(post, input)
        : byBrowser(oauth, credentials.root, post, input);
    const reply = await flow.catch((error: unknown) => {
      if (signal.aborted) throw error;
      throw new SleepyError({
        code: "login.failed",
        problem: recordOf(error).problem,
        next: "Nothing was saved. Try again, or sign in from another device with a code.",
        actions: [{ label: "Sign in with a code", command: ["login", "sleepyai-device"] }],
      });
    });
    if (reply === CANCELLED) return undefined;
    const signedIn = signInFrom(reply);
    await (await this.session.tokens()).change(async () => signedIn);
    const [auto] = await models.list(signal).catch(() => []);
    const asked = modelFlagOf(input, target);
    const { email, plan } = signedIn;
    const who = `Signed in to SleepyAI${email ? ` as ${email}` : ""}${plan ? ` (${plan})` : ""}.`;
    return {
      model: target.modelId ? undefined : `sleepyai/${asked?.replace(/^sleepyai\//, "") ?? "auto"}`,
      text: auto && !asked && !target.modelId ? `${who} ${auto.label} picks the cheapest model.` : who,
      overriddenBy: (await credentials.apiKey()) ? KEY_VARIABLE : undefined,
    };
  }
}

/** `state` and PKCE are offered, though the service is not known to honour either. */
async function byBrowser(oauth: OAuth, root: string, post: Post, input: CommandInput): Promise<unknown> {
  const { state, verifier, challenge } = oauth.newAttempt();
  const page = (redirect_uri: string): string => {
    const query = { client_id: CLIENT_ID, redirect_uri, response_type: "code", state, ...challenge };
    return `${root}${OAUTH_PATH}/authorize?${new URLSearchParams(query).toString()}`;
  };
  const signIn = { service: SERVICE, state, mayOmitState: true, port: USUAL_PORT };
  const redirect = await oauth.authorize(signIn, page, input);
  return redirect ? post("/token", { code: redirect.code, code_verifier: verifier }) : CANCELLED;
}

async function byDevice(post: Post, { dialogs, signal }: CommandInput): Promise<unknown> {
  const reply = fieldsOf(await post("/device", {}));
  const [deviceCode, userCode] = [textOf(reply.device_code), textOf(reply.user_code)];
  const page = textOf(reply.verification_uri_complete) ?? textOf(reply.verification_uri) ?? "";
  if (!deviceCode || !userCode || !/^https?:\/\//.test(page))
    throw new Error("SleepyAI did not return a sign-in code and page.");
  dialogs.inform(`Your code is ${userCode}. Enter it at ${textOf(reply.verification_uri) ?? page}`);
  await dialogs.openUrl(page);
  dialogs.progress(`Waiting for the code ${userCode}`);
  const deadline = Date.now() + (numberOf(reply.expires_in) ?? DEVICE_LIFE_SECONDS) * 1000;
  for (let seconds = Math.max(numberOf(reply.interval) ?? POLL_SECONDS, 1); Date.now() < deadline;) {
    await sleep(seconds * 1000, undefined, { signal });
    try {
      return await post("/device/token", { grant_type: DEVICE_GRANT, device_code: deviceCode });
    } catch (error) {
      const { message = "" } = (recordOf(error).details ?? {}) as ModelFailureDetails;
      if (Object.hasOwn(REFUSALS, message)) throw new Error(REFUSALS[message], { cause: error });
      if (message === "slow_down") seconds += POLL_SECONDS;
      else if (message !== "authorization_pending" && codeOf(error) !== "model.outage") throw error;
    }
  }
  throw new Error(REFUSALS.expired_token);
}
