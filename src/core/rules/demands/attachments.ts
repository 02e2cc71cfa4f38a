// Images and PDFs that a history holds as base64, and what their bytes really are.
import { GIF } from 'image-size/types/gif';
import { JPG } from 'image-size/types/jpg';
import { PNG } from 'image-size/types/png';
import { WEBP } from 'image-size/types/webp';
import type { Node, Ref } from '../../source/node';

export interface Attachment {
  kind: 'attachment';
  /** The declared type, or the data URL that begins with it. */
  token: Ref;
  /** Whether `token` is a media type and nothing else. */
  isTypeApart: boolean;
  declared: string;
  /** The type that the first bytes show. Null for bytes of no known kind, as after redaction. */
  found: string | null;
  /** Of the base64 text, which is what providers measure. */
  length: number;
  /** In pixels, where the header tells. */
  longestSide: number | null;
}

export const IMAGE_TYPES = new Map([
  ['image/png', PNG],
  ['image/jpeg', JPG],
  ['image/gif', GIF],
  ['image/webp', WEBP],
]);
/** By the first bytes, read as Latin-1. */
const SIGNATURES: [string, RegExp][] = [
  ['image/png', /^\x89PNG/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF.{4}WEBP/s],
  ['image/bmp', /^BM.{4}\0{4}/s],
  ['image/tiff', /^(?:II\*\0|MM\0\*)/],
  ['image/heic', /^.{4}ftyp(?:hei|mif1)/s],
  ['image/avif', /^.{4}ftypavi/s],
  ['application/pdf', /^%PDF-/],
  ['image/svg+xml', /^(?:\xef\xbb\xbf)?\s*(?:<[?!][^>]*>\s*)*<svg/i],
  ['text/html', /^\s*<(?:!doctype html|html)/i],
  ['text/plain', /^(?:\s*[{<]["?\w][ -~\s]{12}|version https:\/\/git-lfs|\d{3}:? [A-Z]\w+ )/],
];
/** A JPEG gives its size only after its metadata. */
const HEADER_CHARS = 2 ** 18;
const DATA_URL = /^data:([\w.+/-]+);base64,/;

function longestSideOf(bytes: Buffer, type: string): number | null {
  try {
    // A copy, since the library reads past the end of a small Buffer into the pool that it shares with others.
    const size = IMAGE_TYPES.get(type)?.calculate(new Uint8Array(bytes));
    return size ? Math.max(size.width, size.height) : null;
  } catch {
    // The header is cut short.
    return null;
  }
}

function describe(token: Node, type: string, data: string): Attachment | undefined {
  const declared = type.toLowerCase();
  if (!declared.startsWith('image/') && declared !== 'application/pdf') return undefined;
  const bytes = Buffer.from(data.slice(0, HEADER_CHARS), 'base64');
  const opening = bytes.toString('latin1', 0, 512);
  const found = SIGNATURES.find(([, signature]) => signature.test(opening))?.[0] ?? null;
  return {
    kind: 'attachment',
    token: token.ref(),
    isTypeApart: token.string === type,
    declared,
    found,
    length: data.length,
    longestSide: found === null ? null : longestSideOf(bytes, found),
  };
}

/** Undefined for any other block, and for a file that is named by a URL or an id. */
export function attachmentOf(block: Node): Attachment | undefined {
  const link = block.first('image_url', 'file_data', 'url');
  const url = link.at('url').exists ? link.at('url') : link;
  const [prefix, type] = DATA_URL.exec(url.string ?? '') ?? [];
  if (prefix && type) return describe(url, type, url.string?.slice(prefix.length) ?? '');

  const [format, bytes] = [block.at('image', 'format'), block.at('image', 'source', 'bytes').string];
  if (format.string && bytes !== undefined) return describe(format, `image/${format.string}`, bytes);

  const holder = block.first('source', 'inlineData', 'inline_data');
  const source = holder.exists ? holder : block;
  const [declared, data] = [source.first('media_type', 'mimeType', 'mime_type'), source.at('data').string];
  return declared.string && data !== undefined ? describe(declared, declared.string, data) : undefined;
}
