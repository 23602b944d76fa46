import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { TLSSocket } from "node:tls";
import { describe, expect, onTestFinished, test } from "vitest";
import { Mailer } from "./mailer.ts";

const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -keyout -";
const subject = "-subj /CN=mail -addext subjectAltName=IP:127.0.0.1";
const made = spawnSync("openssl", `${request} ${subject}`.split(" "), { encoding: "utf8" });
const [key, cert] = made.stdout?.split(/(?=-----BEGIN CERTIFICATE)/) ?? [];

const PASSWORD = "p@ss/w:rd";
const LOGIN = `AUTH PLAIN ${btoa(`\0proctor\0${PASSWORD}`)}`;

/** Notes each line that it hears, in the clear or not. */
async function smtpServer(tls: "at once" | "on request" | "never") {
  const heard = { clear: [], secure: [] };
  const secured = (socket) => new TLSSocket(socket, { isServer: true, key, cert });
  function converse(socket) {
    const isSecure = socket instanceof TLSSocket;
    const offersTls = tls === "on request" && !isSecure;
    let isInMail = false;
    const lines = createInterface({ input: socket, crlfDelay: Infinity }).on("error", () => {});
    lines.on("line", (line) => {
      heard[isSecure ? "secure" : "clear"].push(line);
      if (isInMail && line !== ".") return;
      isInMail = line === "DATA";
      if (line === "STARTTLS" && offersTls) {
        lines.close();
        return void socket.write("220 Go on\r\n", () => converse(secured(socket)));
      }
      const answers = {
        EHLO: `250-mail\r\n${offersTls ? "250-STARTTLS\r\n" : ""}250 AUTH PLAIN`,
        STARTTLS: "502 No",
        AUTH: line === LOGIN ? "235 Welcome" : "535 No",
        DATA: "354 Go on",
      };
      socket.write(`${answers[line.split(" ")[0]] ?? "250 Done"}\r\n`);
    });
    return socket.on("error", () => {});
  }
  const server = createServer((socket) =>
    converse(tls === "at once" ? secured(socket) : socket).write("220 Ready\r\n"),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const scheme = tls === "at once" ? "smtps" : "smtp";
  const login = `proctor:${encodeURIComponent(PASSWORD)}`;
  return { heard, url: `${scheme}://${login}@127.0.0.1:${server.address().port}` };
}

const trusting = (url) => `${url}?tls.ca=${encodeURIComponent(cert)}`;
const send = (url) =>
  new Mailer({ url, from: "proctor@example.com" }).send({
    to: ["lead@example.com"],
    subject: "Waiting",
    text: "Three drafts",
  });

describe.skipIf(made.error).each(["at once", "on request"])("with TLS %s", (tls) => {
  test("the password and the mail travel encrypted", async () => {
    const { heard, url } = await smtpServer(tls);
    await send(trusting(url));
    expect(heard.secure).toEqual(expect.arrayContaining([LOGIN, "Three drafts"]));
    expect(heard.clear.filter((line) => !/^(EHLO|STARTTLS)/.test(line))).toEqual([]);
  });

  test("a server whose certificate is not trusted hears nothing", async () => {
    const { heard, url } = await smtpServer(tls);
    await expect(send(url)).rejects.toThrow(/certificate/);
    expect(heard.secure).toEqual([]);
  });
});

test("a server without TLS never hears the password", async () => {
  const { heard, url } = await smtpServer("never");
  await expect(send(url)).rejects.toThrow(/STARTTLS/);
  expect(heard.clear).not.toContain(LOGIN);
});
