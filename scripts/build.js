// Builds dist/: the command, its bulk process, the list of operations that its subcommands come from, and the console.
import { chmodSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { buildConsole } from "./build-console.js";
import { bundle } from "./bundle.js";

mkdirSync("dist", { recursive: true });
for (const name of readdirSync("dist"))
  if (name !== "console") rmSync(`dist/${name}`, { recursive: true });
await buildConsole();
await bundle({ proctor: "apps/cli/src/main.ts", manifest: "apps/gateway/src/manifest.ts" }, "dist");
// By itself: from shared chunks, it would load a second copy of the whole gateway.
await bundle({ "bulk-process": "apps/gateway/src/bulk-process.ts" }, "dist");
chmodSync("dist/proctor.js", 0o755);

const { manifest } = await import("../dist/manifest.js");
writeFileSync("dist/operations.json", JSON.stringify(manifest()));
