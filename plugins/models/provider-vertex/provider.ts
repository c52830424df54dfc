import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { inject, injectable } from "#kernel/api";
import { HOST, type Host, SCOPE, type Scope } from "#kernel/contracts/kernel";
import type {
  CallOptions,
  ModelInfo,
  ModelReply,
  ModelRequest,
  Provider,
  ProviderSetup,
} from "#kernel/contracts/models";
import { listModels } from "./model-list.ts";
import { setupFrom } from "./setup.ts";
import type { Vertex } from "./vertex.ts";

@injectable()
export class VertexProvider implements Provider {
  private opened?: { setup: string; vertex: Promise<Vertex> };

  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(SCOPE) private readonly scope: Scope,
  ) {}

  /** Most Google credentials are not meant for Vertex AI, so only the settings that `login` saves count. */
  async isConnected(): Promise<boolean> {
    return Boolean(this.scope.settings.get("vertexProject") ?? this.scope.settings.get("vertexLocation"));
  }

  async isAvailable(): Promise<boolean> {
    const { env } = this.host;
    const gcloudFolder = env.CLOUDSDK_CONFIG ?? join(env.APPDATA ?? join(homedir(), ".config"), "gcloud");
    const { project } = setupFrom(this.scope.settings, env).others;
    return Boolean(project ?? env.GOOGLE_APPLICATION_CREDENTIALS) || existsSync(gcloudFolder);
  }

  async setup(): Promise<ProviderSetup> {
    return { uses: "cloud", secret: JSON.stringify(setupFrom(this.scope.settings, this.host.env)) };
  }

  listModels(): Promise<ModelInfo[]> {
    return listModels(this.scope);
  }

  /** Loads Google's SDK. The token is kept until the setup changes. */
  async complete(id: string, request: ModelRequest, options: CallOptions): Promise<ModelReply> {
    const setup = setupFrom(this.scope.settings, this.host.env);
    if (this.opened?.setup !== JSON.stringify(setup)) {
      const vertex = import("./vertex.ts").then(({ Vertex }) => Vertex.open(setup, this.scope));
      this.opened = { setup: JSON.stringify(setup), vertex };
    }
    return (await this.opened.vertex).complete(id, request, options);
  }
}
