import { serveLoopback } from "@proctor/testkit";
import { expect, onTestFinished, test } from "vitest";
import { Bucket } from "./bucket.ts";

const file = { projectId: "project", id: "file", sha256: "0".repeat(64) };

async function bucketAnswering(status, code) {
  const server = await serveLoopback((_request, response) =>
    response.writeHead(status).end(`<Error><Code>${code}</Code><Message>…</Message></Error>`),
  );
  onTestFinished(server.close);
  const credentials = { region: "us-east-1", accessKeyId: "key", secretAccessKey: "secret" };
  return new Bucket({ url: `${server.url}/proctor`, ...credentials });
}

test.each([
  [403, "SignatureDoesNotMatch"],
  [301, "PermanentRedirect"],
])("the answer %i is logged with its code, %s", async (status, code) => {
  const bucket = await bucketAnswering(status, code);
  await expect(bucket.put(file, Buffer.from("a"))).rejects.toThrow(`${status} ${code}`);
});

test("a missing object counts as deleted, but not when the whole bucket is missing", async () => {
  await (await bucketAnswering(404, "NoSuchKey")).delete(file);
  await expect((await bucketAnswering(404, "NoSuchBucket")).delete(file)).rejects.toThrow("404");
});
