// Made-up Sanger traces.

/** @type {Record<string, string>} */
const PARTNERS = { A: "T", C: "G", G: "C", T: "A" };
/** The scans from one peak to the next. */
const PITCH = 12;

/** @type {(letters: string) => string} */
export const otherStrand = (letters) =>
  [...letters].reduceRight((turned, letter) => turned + (PARTNERS[letter] ?? "N"), "");

/** @type {(values: ArrayLike<number>) => Buffer} */
const shorts = (values) => Buffer.from(Int16Array.from(values).buffer).swap16();

/** @type {(tag: string, numbers: number[]) => Buffer} */
const entry = (tag, numbers) =>
  Buffer.concat([Buffer.from(tag), Buffer.from(Uint32Array.from(numbers).buffer).swap32()]);

/**
 * An ABIF file whose first 30 and last 80 calls are poor, as is each for which `isPoor` holds.
 *
 * @param {string} name
 * @param {string} calls
 * @param {(call: number) => boolean} isPoor
 */
export function trace(name, calls, isPoor = () => false) {
  const letters = [...calls];
  const quality = (/** @type {number} */ at) =>
    at < 30 || at >= letters.length - 80 ? 8 : isPoor(at) ? 19 : 50;
  const channel = (/** @type {string} */ base) =>
    Array.from({ length: PITCH * letters.length }, (_, scan) =>
      letters[Math.floor(scan / PITCH)] === base
        ? 1000 * Math.exp(-(((scan % PITCH) - PITCH / 2) ** 2) / 10)
        : 10,
    );
  /** @type {[string, number, Buffer][]} */
  const arrays = [
    ["PBAS", 2, Buffer.from(calls)],
    ["PCON", 2, Buffer.from(letters.map((_, at) => quality(at)))],
    ["PLOC", 2, shorts(letters.map((_, at) => PITCH * at + PITCH / 2))],
  ];
  [..."GATC"].forEach((base, at) => arrays.push(["DATA", 9 + at, shorts(channel(base))]));
  let end = 34;
  const directory = arrays.map(([tag, number, { length }]) =>
    entry(tag, [number, 0, length, length, (end += length) - length, 0]),
  );
  directory.push(entry("FWO_", [1, 0, 4, 4, Buffer.from("GATC").readUInt32BE(), 0]));
  const root = entry("tdir", [1, 0, directory.length, 28 * directory.length, end, 0]);
  const parts = [Buffer.from("ABIF\0e"), root, ...arrays.map((it) => it[2]), ...directory];
  return {
    name: `${name}.ab1`,
    mimeType: "application/octet-stream",
    buffer: Buffer.concat(parts),
  };
}

/**
 * The traces from both ends of a gene.
 *
 * @type {(id: string, gene: string, isPoor?: (call: number) => boolean) => ReturnType<typeof trace>[]}
 */
export const bothEnds = (id, gene, isPoor) => [
  trace(`${id}_27F`, gene.slice(0, 900), isPoor),
  trace(`${id}_1492R`, otherStrand(gene.slice(-900)), isPoor),
];
