import { Readable } from "node:stream";
import { AwsClient } from "aws4fetch";
import type { StoredFile } from "./files.ts";

const TIMEOUT_MS = 120_000;

declare module "@proctor/contract" {
  interface Services {
    /** Without one, attachments stay in the database. */
    bucket: Bucket | undefined;
  }
}

interface BucketSettings {
  url: string;
  region: string;
  accessKeyId: string;
  secretAccessKey: string;
}

/** S3-compatible storage. Its address is the operator's, like the database's, never a tenant's. */
export class Bucket {
  readonly #client: AwsClient;
  readonly #url: string;

  constructor({ url, ...credentials }: BucketSettings) {
    this.#client = new AwsClient({ ...credentials, service: "s3", retries: 2 });
    this.#url = url.replace(/\/$/, "");
  }

  async put(file: StoredFile, body: Buffer<ArrayBuffer>): Promise<void> {
    // With the digest signed, the bucket refuses bytes that were damaged on the way.
    const headers = { "x-amz-content-sha256": file.sha256 };
    await (await this.#send(file, { method: "PUT", headers, body })).arrayBuffer();
  }

  async get(file: StoredFile): Promise<Readable> {
    return Readable.from((await this.#send(file, { method: "GET" })).body ?? [], {
      objectMode: false,
    });
  }

  async delete(file: StoredFile): Promise<void> {
    await (await this.#send(file, { method: "DELETE" })).arrayBuffer();
  }

  async #send({ projectId, id }: StoredFile, request: RequestInit): Promise<Response> {
    // The deadline ends with the answer's head, since its body goes at the pace of the downloader.
    const abort = new AbortController();
    const deadline = setTimeout(() => abort.abort(), TIMEOUT_MS);
    const response = await this.#client
      .fetch(`${this.#url}/${projectId}/${id}`, {
        ...request,
        redirect: "manual",
        signal: abort.signal,
      })
      .finally(() => clearTimeout(deadline));
    if (response.ok) return response;
    const [, code = ""] = /<Code>(\w{1,100})<\/Code>/.exec(await response.text()) ?? [];
    const isMissing = response.status === 404 && code !== "NoSuchBucket";
    if (request.method === "DELETE" && isMissing) return new Response();
    throw new Error(`The bucket answered a ${request.method} with ${response.status} ${code}`);
  }
}
