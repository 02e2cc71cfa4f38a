// The ways in which people and tools save a trace without changing what it says.
import { gzipSync } from 'node:zlib';
import { isObject } from '../../src/core/source/node';

export type Shape = 'document' | 'lines' | 'sse';

export interface SavedForm {
  /** The text as an editor shows it, or null if the form doesn't apply to this shape. */
  write(text: string, shape: Shape): string | null;
  encode?(text: string): Buffer;
}

type Write = SavedForm['write'];

export function shapeOf(name: string): Shape {
  return name.endsWith('.sse') ? 'sse' : name.endsWith('.jsonl') ? 'lines' : 'document';
}

/** Rewrites the JSON of each record: the document, a line, or an event's data. */
export function eachRecord(text: string, shape: Shape, rewrite: (json: string) => string): string {
  if (shape === 'document') return `${rewrite(text.trim())}\n`;
  return text.replace(shape === 'sse' ? /(?<=^data: ?)\{.*$/gm : /^\{.*$/gm, rewrite);
}

const restyled =
  (style: (value: unknown, indent: number) => string, ...shapes: Shape[]): Write =>
  (text, shape) =>
    shapes.length > 0 && !shapes.includes(shape)
      ? null
      : eachRecord(text, shape, (json) => style(JSON.parse(json), shape === 'document' ? 2 : 0));

const keysOrdered = (direction: 1 | -1): Write =>
  restyled((value, indent) =>
    JSON.stringify(
      value,
      (_, member: unknown) =>
        isObject(member)
          ? Object.fromEntries(Object.entries(member).sort(([a], [b]) => (a < b ? -direction : direction)))
          : member,
      indent,
    ),
  );

const chain =
  (...writes: Write[]): Write =>
  (text, shape) =>
    writes.reduce<string | null>((written, write) => written && write(written, shape), text);

const numbered =
  (line: (text: string, number: number) => string, heading = ''): Write =>
  (text) =>
    heading +
    text
      .replace(/\n$/, '')
      .split('\n')
      .map((each, index) => `${line(each, index + 1)}\n`)
      .join('');

const same: Write = (text) => text;
const above =
  (top: string): Write =>
  (text) =>
    top + text;
const crlf: Write = (text) => text.replaceAll('\n', '\r\n');
const cr: Write = (text) => text.replaceAll('\n', '\r');
const fenced: Write = (text) => `\`\`\`json\n${text}\`\`\`\n`;
const banner = above('Saved from the nightly job\n');
const minified = restyled((value) => JSON.stringify(value), 'document');
const indented = restyled((value) => JSON.stringify(value, null, 4), 'document', 'lines');
const catN = numbered((line, number) => `${String(number).padStart(6)}\t${line}`);
const table = numbered(
  (line, number) => `| ${number} | ${line.replaceAll('|', '\\|')} |`,
  '| Line | Text |\n|---|---|\n',
);
const inArray =
  (indent: number): Write =>
  (text, shape) =>
    shape === 'lines' ? JSON.stringify(JSON.parse(`[${text.trim().split('\n').join(',')}]`), null, indent) : null;
const commented = restyled((value, indent) =>
  indent
    ? JSON.stringify(value, null, indent)
        .replace(/([^[{,])(\n *[\]}])/g, '$1, // it\'s the "last" }$2')
        .replace('{\n', '{ /* [ */\n')
    : JSON.stringify(value).replace(/^\{/, '{/* [ */').replace(/\}$/, ',}'),
);

const withBom = (text: string): Buffer => Buffer.from(`\ufeff${text}`);
const utf16 = (text: string): Buffer => Buffer.from(`\ufeff${text}`, 'utf16le');

export const SAVED_FORMS: Record<string, SavedForm> = {
  'a BOM': { write: same, encode: withBom },
  CRLF: { write: crlf },
  'CR only': { write: cr },
  'no last newline': { write: (text) => text.trimEnd() },
  'UTF-16 and CRLF': { write: crlf, encode: utf16 },
  'big-endian UTF-16': { write: same, encode: (text) => utf16(text).swap16() },
  'UTF-16 with no BOM': { write: same, encode: (text) => Buffer.from(text, 'utf16le') },
  gzip: { write: same, encode: (text) => gzipSync(text) },
  'gzip and a BOM': { write: same, encode: (text) => gzipSync(withBom(text)) },
  'gzip, UTF-16 and CR only': { write: cr, encode: (text) => gzipSync(utf16(text)) },
  'gzip in two members': {
    write: same,
    encode: (text) =>
      Buffer.concat([Buffer.from(text).subarray(0, 99), Buffer.from(text).subarray(99)].map((part) => gzipSync(part))),
  },
  minified: { write: minified },
  'minified with a BOM': { write: minified, encode: withBom },
  'indented by four': { write: indented },
  'indented by tabs, with CRLF': {
    write: chain(
      restyled((value) => JSON.stringify(value, null, '\t'), 'document', 'lines'),
      crlf,
    ),
  },
  'escaped to ASCII': {
    write: (text) =>
      text.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  },
  'sorted keys': { write: keysOrdered(1) },
  'keys in reverse': { write: keysOrdered(-1) },
  'in an array': { write: inArray(0) },
  'in an indented array, with sorted keys': { write: chain(keysOrdered(1), inArray(2)) },
  'a comma after each line': { write: (text, shape) => (shape === 'lines' ? text.replaceAll('\n', ',\n') : null) },
  'comments and trailing commas': { write: commented },
  'comments between lines': { write: (text) => text.replaceAll('\n', '\n// {"note": 1}\n/* one\n   two */\n') },
  'a leading line comment': { write: above('// made by {"tool": "x"}\n') },
  'a leading block comment': { write: above('/*\nSaved by hand.\nOne\nTwo\nThree\n{ "not": "data" }\n*/\n') },
  'a comment on the first line': { write: (text, shape) => (shape === 'sse' ? null : `/* run 7 */ ${text}`) },
  'blank lines': { write: (text) => `\n \n${text.replaceAll('\n', '\n\t\n\n')}` },
  'many blank lines above': { write: above('\n'.repeat(500)) },
  'a fence': { write: fenced },
  'a fence, indented records and CRLF': { write: chain(indented, fenced, crlf) },
  'a fence among prose': { write: chain(fenced, above('Here is the log:\n\n'), (text) => `${text}\nAny idea why?\n`) },
  'a banner': { write: banner },
  'a banner, minified, in UTF-16': { write: chain(minified, banner), encode: utf16 },
  'a banner in brackets': { write: above('[2026-01-05 10:00:00] INFO writing the trace\n') },
  'an empty list above': { write: above('[]\n') },
  'cat -n': { write: catN },
  'cat -n, minified and fenced': { write: chain(minified, catN, fenced) },
  'cat -n of indented records, with CRLF and a BOM': { write: chain(indented, catN, crlf), encode: withBom },
  'numbers with arrows': { write: numbered((line, number) => `${String(number).padStart(6)}→${line}`) },
  'a table': { write: table },
  'a table, minified': { write: chain(minified, table) },
  'HTTP headers': { write: above('HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nx-request-id: r1\r\n\r\n') },
  'what curl -v prints': {
    write: (text, shape) =>
      shape === 'sse'
        ? `* Connected\n> POST /v1 HTTP/2\n>\n< HTTP/2 200\n< server: x\n<\n${text}* Connection left intact\n`
        : null,
  },
  'a bare NaN': {
    write: (text, shape) => eachRecord(text, shape, (json) => json.replace(/(?<=": ?)null(?=[,}\n])/g, 'NaN')),
  },
};
