// Ids and times that are too long for a JavaScript number.
import { Node } from '../../source/node';

const NS_PER_MS = 1_000_000n;
const NORMAL_ID = /^0*[1-9a-f][\da-f]*$/;

/** The value as a record of its own, so that reading it again doesn't parse the whole export around it. */
export function standalone(node: Node): Node {
  const ref = node.ref();
  if (ref.path === ref.file.rootPath) return node;
  const { start, end } = ref.file.spanOf(ref);
  return start === ref.start ? node : new Node(node.value, ref.file, start, end);
}

/** A bare number past 2^53 has lost digits in parsing, so they are taken from the file. */
function digitsOf(node: Node): string | undefined {
  const number = node.value;
  if (typeof number !== 'number' || !Number.isFinite(number)) return node.string;
  if (Math.abs(number) <= Number.MAX_SAFE_INTEGER) return String(number);
  const ref = node.ref();
  const token = ref.file.spanOf(ref);
  const text = ref.file.windowOn(token).text(token.start, token.end);
  return /^\d+$/.test(text) ? text : BigInt(number).toString();
}

/** Hex ids ignore case, but base64 ids don't. An id of zeros means "none". */
export function normalId(text: string | undefined): string | null {
  if (text !== undefined && NORMAL_ID.test(text)) return text;
  const id = text !== undefined && /^(?:0x)?[\da-f]+$/i.test(text) ? text.toLowerCase().replace(/^0x/, '') : text;
  return !id || /^(?:0+|A+=+)$/.test(id) ? null : id;
}

export function idOf(node: Node | null): string | null {
  return node && normalId(digitsOf(node));
}

function isoNanoseconds(text: string): bigint | null {
  const [, seconds, fraction = '', zone] =
    /^(\d{4}-\d\d-\d\d[T ][\d:]{8})(?:\.(\d+))?(Z|[+-][\d:]+)?$/.exec(text) ?? [];
  const ms = Date.parse(`${seconds?.replace(' ', 'T')}${zone ?? 'Z'}`);
  return Number.isNaN(ms) ? null : BigInt(ms) * NS_PER_MS + BigInt(fraction.padEnd(9, '0').slice(0, 9));
}

/** Takes a count of `unit` nanoseconds, an ISO time, or the JavaScript SDK's `[seconds, nanoseconds]`. */
export function nanosecondsOf(node: Node, unit: bigint): bigint | null {
  if (Array.isArray(node.value)) {
    const [seconds, rest] = [node.at(0).number, node.at(1).number];
    if (seconds === undefined || rest === undefined) return null;
    return BigInt(Math.trunc(seconds)) * 1000n * NS_PER_MS + BigInt(Math.trunc(rest));
  }
  const text = digitsOf(node) ?? '';
  if (/^\d{1,20}$/.test(text)) return BigInt(text) * unit;
  const [, sign, whole, fraction = ''] = /^(-?)(\d{1,20})(?:\.(\d{1,20}))?$/.exec(text) ?? [];
  if (whole === undefined) return isoNanoseconds(text);
  return (BigInt(`${sign}${whole}${fraction}`) * unit) / 10n ** BigInt(fraction.length);
}

export function millisecondsBetween(from: bigint | null, to: bigint | null): number | null {
  return from === null || to === null ? null : Number(to - from) / Number(NS_PER_MS);
}

export function isoTimeOf(nanoseconds: bigint): string | null {
  const date = new Date(Number(nanoseconds / NS_PER_MS));
  return Number.isNaN(date.getTime()) ? null : date.toISOString();
}
