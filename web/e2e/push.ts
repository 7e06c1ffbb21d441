// A push service and a webhook on a port of the test's own, written from RFC 8291 and RFC 8292 with node:crypto.
import { createDecipheriv, createECDH, createPublicKey, hkdfSync, randomBytes, verify } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import type { HubNotice } from "../src/protocol/generated";
import { expect } from "./rig";

type Post = { path: string; headers: IncomingHttpHeaders; body: Buffer };

/** Keeps what is posted, and answers with `statuses` by path, or else 201. */
export async function startReceiver() {
  const posts: Post[] = [];
  const statuses = new Map<string, number>();
  const server = createServer(async (request, response) => {
    const { url: path = "", headers } = request;
    posts.push({ path, headers, body: await buffer(request) });
    response.writeHead(statuses.get(path) ?? 201).end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, statuses, to: (path: string) => posts.filter((post) => post.path === path) };
}

type Receiver = Awaited<ReturnType<typeof startReceiver>>;

function checkSignature(authorization: string, hubKey: string, origin: string) {
  const [, header = "", claims = "", signature = "", key] =
    authorization.match(/^vapid t=([\w-]+)\.([\w-]+)\.([\w-]+), ?k=([\w-]+)$/) ?? [];
  expect(key).toBe(hubKey);
  const point = Buffer.from(hubKey, "base64url");
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((half) => half.toString("base64url"));
  const signer = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
  const signed = Buffer.from(`${header}.${claims}`);
  expect(
    verify("sha256", signed, { key: signer, dsaEncoding: "ieee-p1363" }, Buffer.from(signature, "base64url")),
  ).toBe(true);

  const read = (part: string) => JSON.parse(Buffer.from(part, "base64url").toString());
  expect(read(header).alg).toBe("ES256");
  const { aud, exp, sub } = read(claims);
  expect([aud, sub]).toEqual([origin, expect.stringMatching(/^(mailto|https):/)]);
  expect(exp - Date.now() / 1000).toBeGreaterThan(0);
  expect(exp - Date.now() / 1000).toBeLessThanOrEqual(24 * 60 * 60);
}

/** What a browser holds for one subscription. */
export function createSubscriber(service: Receiver, path: string) {
  const pair = createECDH("prime256v1");
  const [own, auth] = [pair.generateKeys(), randomBytes(16)];

  function decrypt(body: Buffer): string {
    const end = 21 + body.readUInt8(20);
    const [salt, sender, record] = [body.subarray(0, 16), body.subarray(21, end), body.subarray(end)];
    expect(body.length).toBeLessThanOrEqual(4096);
    expect(body.readUInt32BE(16)).toBeGreaterThan(record.length);
    const info = Buffer.concat([Buffer.from("WebPush: info\0"), own, sender]);
    const secret = Buffer.from(hkdfSync("sha256", pair.computeSecret(sender), auth, info, 32));
    const derive = (name: string, bytes: number) =>
      Buffer.from(hkdfSync("sha256", secret, salt, `Content-Encoding: ${name}\0`, bytes));
    const cipher = createDecipheriv("aes-128-gcm", derive("aes128gcm", 16), derive("nonce", 12));
    cipher.setAuthTag(record.subarray(-16));
    const padded = Buffer.concat([cipher.update(record.subarray(0, -16)), cipher.final()]);
    const delimiter = padded.findLastIndex((byte) => byte !== 0);
    expect(padded[delimiter]).toBe(2);
    return padded.subarray(0, delimiter).toString();
  }

  return {
    endpoint: service.url + path,
    keys: { p256dh: own.toString("base64url"), auth: auth.toString("base64url") },
    /** All that has been pushed. Each must be signed with the key that the subscription was made for. */
    read: (hubKey: string): HubNotice[] =>
      service.to(path).map(({ headers, body }) => {
        checkSignature(headers.authorization ?? "", hubKey, service.url);
        expect(headers).toMatchObject({ "content-encoding": "aes128gcm", ttl: expect.stringMatching(/^\d+$/) });
        return JSON.parse(decrypt(body));
      }),
  };
}
