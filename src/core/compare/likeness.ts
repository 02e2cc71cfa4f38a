// How alike two calls are, cheaply enough to ask of millions of pairs.

const SIGNATURE_WORDS = 16;
const SIGNATURE_BITS = SIGNATURE_WORDS * 32;
/** More distinct words would set most of the bits, and make all long texts look alike. */
const MAX_WORDS = 120;

/** Any two calls of one family are worth pairing; the rest of the score picks the best partner. */
const FAMILY_SCORE = 0.1;
const SAME_HEADLINE_SCORE = 0.5;
const SAME_KEY_SCORE = 2;

/** A call as the alignment sees it. Equal texts have equal numbers. */
export interface Sketch {
  /** The tool and all of its arguments. */
  key: number;
  /** The kind of tool, so that one agent's `Bash` can stand opposite another's `exec_command`. */
  family: number;
  name: number;
  headline: number;
  /** One bit for each word of the arguments. */
  signature: Int32Array;
}

export function signatureOf(text: string): Int32Array {
  const signature = new Int32Array(SIGNATURE_WORDS);
  for (const word of [...new Set(text.match(/[\p{L}\p{N}_]+/gu))].slice(0, MAX_WORDS)) {
    let hash = 0x811c9dc5;
    for (let index = 0; index < word.length; index++) hash = Math.imul(hash ^ word.charCodeAt(index), 0x01000193);
    const bit = (hash >>> 8) % SIGNATURE_BITS;
    signature[bit >> 5] = (signature[bit >> 5] ?? 0) | (1 << (bit & 31));
  }
  return signature;
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Zero for calls that must not be paired. */
export function likeness(a: Sketch, b: Sketch): number {
  if (a.key === b.key) return SAME_KEY_SCORE;
  if (a.family !== b.family && a.name !== b.name) return 0;
  let shared = 0;
  let all = 0;
  for (let index = 0; index < SIGNATURE_WORDS; index++) {
    const ofA = a.signature[index] ?? 0;
    const ofB = b.signature[index] ?? 0;
    shared += countBits(ofA & ofB);
    all += countBits(ofA | ofB);
  }
  return FAMILY_SCORE + shared / (all || 1) + (a.headline === b.headline ? SAME_HEADLINE_SCORE : 0);
}
