import { posix } from "node:path";
import type { CodeSymbol } from "#kernel/contracts/code-index";
import { isTest, languageOf } from "../file-kinds.ts";

/** What one file says about the project. */
export interface ProjectTraits {
  frameworks: string[];
  entryPoints: string[];
}

/** For each kind of manifest, the frameworks and how it spells them. */
const FRAMEWORKS: [manifest: RegExp, Record<string, string>][] = [
  [
    /^package\.json$/,
    {
      React: '"react":',
      "Next.js": '"next":',
      Vue: '"vue":',
      Nuxt: '"nuxt":',
      Svelte: '"svelte":',
      Angular: '"@angular/core":',
      Preact: '"preact":',
      Express: '"express":',
      Fastify: '"fastify":',
      NestJS: '"@nestjs/core":',
      Electron: '"electron":',
      Vite: '"vite":',
      Vitest: '"vitest":',
      Jest: '"jest":',
      Mocha: '"mocha":',
      Playwright: '"@playwright/test":',
    },
  ],
  [
    /^(?:pyproject\.toml|requirements.*\.txt|setup\.(?:py|cfg)|Pipfile)$/,
    { Django: "django", Flask: "flask", FastAPI: "fastapi", PyTorch: "torch", pytest: "pytest" },
  ],
  [/^Cargo\.toml$/, { Tokio: "tokio", Axum: "axum", Actix: "actix-web", Bevy: "bevy", Tauri: "tauri" }],
  [/^go\.mod$/, { Gin: "gin-gonic/gin", Echo: "labstack/echo", Cobra: "spf13/cobra", gRPC: "golang.org/grpc" }],
  [/^pom\.xml$|\.gradle(?:\.kts)?$/, { Spring: "org.springframework", Quarkus: "io.quarkus", JUnit: "junit" }],
  [/\.csproj$/, { "ASP.NET": "microsoft.net.sdk.web", xUnit: "xunit", NUnit: "nunit" }],
  [/^CMakeLists\.txt$/, { Qt: "find_package(qt", GoogleTest: "gtest" }],
  [/^Gemfile$/, { Rails: "rails", RSpec: "rspec" }],
  [/^composer\.json$/, { Laravel: "laravel/framework", Symfony: "symfony/framework" }],
];
const ENTRY_NAME = /^(?:src\/)?(?:index|main|app|server|cli)\.\w+$|(?:^|\/)(?:__main__\.py|manage\.py|Program\.cs)$/;

function programsOfPackage(path: string, text: string): string[] {
  try {
    const { main, bin } = JSON.parse(text) as { main?: unknown; bin?: unknown };
    return [main, ...(typeof bin === "object" ? Object.values<unknown>({ ...bin }) : [bin])]
      .filter((each) => typeof each === "string")
      .map((each) => posix.join(posix.dirname(path), each));
  } catch {
    return [];
  }
}

export function traitsOf(path: string, text: string, symbols: CodeSymbol[]): ProjectTraits | undefined {
  if (isTest(path)) return undefined;
  const name = posix.basename(path);
  const known = Object.entries(FRAMEWORKS.find(([manifest]) => manifest.test(name))?.[1] ?? {});
  const frameworks = known.filter(([, spelling]) => text.toLowerCase().includes(spelling)).map(([each]) => each);
  const starts =
    (languageOf(path) && ENTRY_NAME.test(path)) ||
    symbols.some((symbol) => /^[mM]ain$/.test(symbol.name) && /function|method/.test(symbol.kind));
  const entryPoints = name === "package.json" ? programsOfPackage(path, text) : starts ? [path] : [];
  return frameworks.length || entryPoints.length ? { frameworks, entryPoints } : undefined;
}
