// A static host like GitHub Pages: under a sub-path, with gzip, and with no special headers.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gzip } from "node:zlib";

/** The root of the checkout. */
export const PROJECT = fileURLToPath(new URL("../../..", import.meta.url));
/** The built site. */
export const DIST = process.env.OTULAB_DIST ?? join(PROJECT, "dist");

const BASE = "/otulab/";
/** A slow line sends this many bytes at a time, and makes up for a timer that is this late. */
const [PACKET, SLACK_MS] = [32_768, 20];

/** @type {Record<string, string | undefined>} The types that are compressed on the way. */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".txt": "text/plain",
  ".wasm": "application/wasm",
};

/** @type {Map<string, { plain: Buffer, packed: Buffer }>} */
const compressed = new Map();

/** @type {(path: string, plain: Buffer) => Promise<Buffer>} */
async function compress(path, plain) {
  const known = compressed.get(path);
  if (known?.plain.equals(plain)) return known.packed;
  const packed = await promisify(gzip)(plain);
  compressed.set(path, { plain, packed });
  return packed;
}

/**
 * @typedef {object} Site
 * @property {string} url The address of the page.
 * @property {string} root The folder that is served. Change it to deploy another.
 * @property {(path: string, body: Buffer) => Buffer | string | null | Promise<Buffer | string | null>} alter
 *   Change it to serve something else for a file, later, or a 404 for null.
 * @property {number} bytesPerSecond The speed of the one line that all files share.
 * @property {{ path: string, bytes: number }[]} served Each file that was sent, with its size on the wire.
 * @property {() => Promise<void>} close
 */

/**
 * Serves a folder on a free port of this machine.
 *
 * @param {string} root
 * @returns {Promise<Site>}
 */
export async function serve(root = DIST) {
  let lineFreeAt = 0;
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "", site.url);
    const path = normalize(decodeURIComponent(pathname)).replace(/\/$/, "/index.html");
    const file = path.slice(BASE.length);
    const found =
      path.startsWith(BASE) && (await readFile(join(site.root, file)).catch(() => null));
    const altered = found && (await site.alter(file, found));
    if (!altered && altered !== "") return response.writeHead(404).end();

    const type = TYPES[extname(file)];
    const body = type ? await compress(file, Buffer.from(altered)) : Buffer.from(altered);
    site.served.push({ path: file, bytes: body.length });
    response.writeHead(200, {
      "Content-Type": type ?? "application/octet-stream",
      "Content-Length": body.length,
      ...(type && { "Content-Encoding": "gzip" }),
    });
    for (let sent = 0; site.bytesPerSecond < Infinity && sent < body.length; sent += PACKET) {
      const packet = body.subarray(sent, sent + PACKET);
      lineFreeAt =
        Math.max(lineFreeAt, performance.now() - SLACK_MS) +
        (1000 * packet.length) / site.bytesPerSecond;
      await sleep(lineFreeAt - performance.now());
      response.write(packet);
    }
    response.end(site.bytesPerSecond < Infinity ? undefined : body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

  /** @type {Site} */
  const site = {
    url: `http://127.0.0.1:${port}${BASE}`,
    root,
    alter: (_, body) => body,
    bytesPerSecond: Infinity,
    served: [],
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
  return site;
}
