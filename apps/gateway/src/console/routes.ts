import { readFile } from "node:fs/promises";
import { join } from "node:path";
import serveFiles from "@fastify/static";
import type { FastifyInstance } from "fastify";
import { packageRoot } from "../package-files.ts";

const folder = join(packageRoot, "dist", "console");

/** No org's key starts with an underscore, so this hides none of their pages. */
const ASSETS = "/_assets/";
const FOR_PROGRAMS = /^\/(api|mcp|\.well-known)\//;

const pageHeaders = {
  "content-security-policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data: blob:",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join("; "),
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "cache-control": "no-cache",
};

const assetHeaders = { vary: "accept-encoding", "x-content-type-options": "nosniff" };

async function assetRoutes(scope: FastifyInstance): Promise<void> {
  scope.addHook("onRequest", async (_request, reply) => void reply.headers(assetHeaders));
  await scope.register(serveFiles, {
    root: join(folder, ASSETS),
    prefix: ASSETS,
    preCompressed: true,
    index: false,
    // A file's name holds the hash of its content.
    immutable: true,
    maxAge: "1y",
  });
}

export async function consoleRoutes(app: FastifyInstance): Promise<void> {
  await app.register(assetRoutes);

  // The console routes in the browser, so each of its addresses gets the same page.
  app.get("/*", async ({ url, headers }, reply) => {
    const wantsPage = url === "/" || headers.accept?.includes("text/html");
    if (!wantsPage || FOR_PROGRAMS.test(url)) return reply.callNotFound();
    const page = await readFile(join(folder, "index.html"));
    return reply.headers(pageHeaders).type("text/html; charset=utf-8").send(page);
  });
}
