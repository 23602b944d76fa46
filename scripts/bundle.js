import { build } from "esbuild";

/** Workspace links do not survive `npm pack`, so workspaces are bundled and all else stays outside. */
const onlyWorkspaces = {
  name: "only-workspaces",
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, ({ path, kind }) =>
      kind === "entry-point" || path.startsWith("@proctor/")
        ? undefined
        : { external: true, sideEffects: false },
    );
  },
};

export function bundle(entryPoints, outdir) {
  return build({
    entryPoints,
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    plugins: [onlyWorkspaces],
    logLevel: "warning",
  });
}
