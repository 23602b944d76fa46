import type { ContentBlock } from "@modelcontextprotocol/server";
import { Refusal, type OutsideContext } from "@proctor/contract";
import { note, type Answer } from "./results.ts";

const MAX_HANDLES = 10;

const ENDINGS = new Map([
  ["image/png", "png"],
  ["image/jpeg", "jpg"],
  ["image/gif", "gif"],
  ["image/webp", "webp"],
  ["image/svg+xml", "svg"],
]);

export function imageIn(block: ContentBlock): { data: string; mimeType: string } | undefined {
  if (block.type === "image") return block;
  if (block.type !== "resource" || !("blob" in block.resource)) return undefined;
  const { blob: data, mimeType } = block.resource;
  return mimeType?.startsWith("image/") ? { data, mimeType } : undefined;
}

/** A model cannot repeat an image's bytes, so each is kept under a handle that it can repeat. */
export async function withImageHandles(context: OutsideContext, answer: Answer, tool: string) {
  const images = answer.content.flatMap((block) => imageIn(block) ?? []);
  const { author, now, services, transaction } = context;
  const lines: string[] = [];
  for (const [index, { data, mimeType }] of images.slice(0, MAX_HANDLES).entries()) {
    const name = `${tool.replace(/\W/g, "_")}.${ENDINGS.get(mimeType) ?? "bin"}`;
    const file = { name, bytes: Buffer.from(data, "base64") };
    // The call has run, so its result goes out even when there is no room to keep the image.
    const kept = await transaction((db) => services.storeFile({ db, author, now }, file)).then(
      ({ id }) => `has the handle ${id} for the attachments of report_result.`,
      (error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        return `has no handle: ${error.message}`;
      },
    );
    lines.push(`Image ${index + 1} ${kept}`);
  }
  if (images.length > MAX_HANDLES) lines.push(`Only the first ${MAX_HANDLES} images get handles.`);
  return { ...answer, content: [...answer.content, note(lines.join(" "))] };
}
