// Rust and Go each have one toolchain, so little is left to find out.
import type { Detected, ProjectFolder } from "#kernel/contracts/profiles";

export function detectRust(folder: ProjectFolder): Detected {
  const manifest = folder.read("Cargo.toml");
  const usesClippy = manifest.includes("lints.clippy") || folder.has("clippy.toml") || folder.has(".clippy.toml");
  return {
    packageManager: "cargo",
    run: folder.has("src/main.rs") ? "cargo run" : undefined,
    test: "cargo test",
    build: "cargo build",
    lint: usesClippy ? "cargo clippy --all-targets --message-format short" : undefined,
    typecheck: "cargo check --all-targets --message-format short",
  };
}

export function detectGo(folder: ProjectFolder): Detected {
  const usesLinter = ["yml", "yaml", "toml"].some((extension) => folder.has(`.golangci.${extension}`));
  return {
    packageManager: "go",
    run: folder.has("main.go") ? "go run ." : undefined,
    test: "go test ./...",
    build: "go build ./...",
    lint: usesLinter ? "golangci-lint run" : undefined,
    typecheck: "go vet ./...",
  };
}
