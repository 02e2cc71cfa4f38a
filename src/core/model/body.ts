import { withItem } from '../lists';
import { holdsKeyPrefix, prefixesIn } from '../secrets/keys';
import { MAX_PREFIX_LENGTH } from '../secrets/shapes';
import { decoders } from '../source/decoders';
import { Node, type Ref } from '../source/node';
import { parseNatively } from '../source/parse';

/** A text that came in pieces, each in a record of its own. */
export class Fragments {
  refs: Ref[] = [];
  /** Whether the last piece ended in the first half of an emoji. */
  endsInsidePair = false;
  /** The last few characters, to see what only the next piece completes. */
  ending = '';
}

/** A short value that is not in the file as such. It stays in memory: never use it for a payload. */
export class Literal {
  constructor(readonly value: unknown) {}
}

/** The index keeps where a body is, and reads it again when it is wanted. */
export type Body = Ref | Fragments | Literal;

/** What a reader hands over: the value is at hand now, and only its place is kept. */
export type Content = Node | Literal;

export function isRef(body: Body | null): body is Ref {
  return body !== null && !(body instanceof Fragments) && !(body instanceof Literal);
}

export function bodyOf(content: Content | null | undefined): Body | null {
  if (content?.value === undefined) return null;
  return content instanceof Node ? content.ref() : content;
}

export function refsOf(body: Body | null): readonly Ref[] {
  if (isRef(body)) return [body];
  return body instanceof Fragments ? body.refs : [];
}

export function readFragment(ref: Ref): string {
  const value = ref.file.read(ref);
  return typeof value === 'string' ? value : '';
}

export function readBody(body: Body | null): unknown {
  if (!body) return undefined;
  if (body instanceof Literal) return body.value;
  return body instanceof Fragments ? body.refs.map(readFragment).join('') : body.file.read(body);
}

/** An object or a list, by its two ends. A parse that fails costs as much as several that don't. */
export function mayBeJson(text: string): boolean {
  return /^\s*[[{]/.test(text) && ']}'.includes(text.trimEnd().slice(-1));
}

/** JSON inside a string becomes its value; free text and broken JSON stay text. */
export function decodeJson(value: unknown): unknown {
  return typeof value === 'string' && mayBeJson(value) ? (parseNatively(value)?.value ?? value) : value;
}

export const AS_JSON = decoders('body', { decodeJson }).decodeJson;

export function isJson(text: string): boolean {
  return parseNatively(text) !== null;
}

export function readArguments(input: Body | null): unknown {
  return decodeJson(readBody(input));
}

export function countCodePoints(text: string): number {
  return text.length - (text.match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0);
}

/** Adds a piece, and returns the code points that it adds to the merged text. */
export function addFragment(fragments: Fragments, piece: Node): number {
  const text = piece.string ?? '';
  const completesPair = fragments.endsInsidePair && (text.charCodeAt(0) & 0xfc00) === 0xdc00;
  fragments.refs = withItem(fragments.refs, piece.ref());
  fragments.endsInsidePair = (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800;
  return countCodePoints(text) - Number(completesPair);
}

const LONGEST_KEPT_PIECE = 200;

/** Whether `piece` completes the prefix of a key. */
export function joinsKeyPrefix(fragments: Fragments, piece: string): boolean {
  const { ending } = fragments;
  const text = ending + piece;
  const end = text.slice(-MAX_PREFIX_LENGTH);
  // A slice would keep the whole piece in memory, and a response that was not streamed is one piece.
  fragments.ending = piece.length > LONGEST_KEPT_PIECE ? structuredClone(end) : end;
  return holdsKeyPrefix(text) && [...prefixesIn(text, ending.length)].length > 0;
}
