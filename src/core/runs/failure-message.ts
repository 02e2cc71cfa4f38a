// What a failed call said, cut down to the line by which it can be grouped with others.
import { clip, headOf, oneLine, tailOf, withoutEscapes } from '../display/text';
import { decodeJson } from '../model/body';
import { readableOf } from '../model/content';
import { maskSecrets } from '../secrets/masking';
import { valueAt } from '../source/node';

const EDGE_CHARS = 8000;
export const MESSAGE_CHARS = 300;
const PATTERN_CHARS = 100;
const MESSAGE_PATHS = [
  ['error', 'message'],
  ['error'],
  ['stderr'],
  ['message'],
  ['output'],
  ['content'],
  ['contents'],
  ['stdout'],
];
const WRAPPER_TAG = /<\/?(?:[a-z]+_)*(?:error|output|stderr|stdout)>/g;
/** Quoted code may span lines, and the cause may follow it. */
const QUOTED_CODE = /(?<= `)[^`]+(?=` )/g;
const QUOTED_CHARS = 80;
const EXIT_CODE =
  /^\W*(?:error: )?(?:(?:the )?(?:command|process) (?:exited|failed|finished) with )?(?:exit(?:ed)?|return)? ?(?:code|status)\W*-?\d+/i;
const HEADING =
  /^(?:chunk id|wall time|original token count|total output lines|command|directory)\b.*:|^\[?\w+(?: \w+)?[\]:]$|^\W*$/i;
/** From the surest sign of the cause to the weakest. */
const CAUSES = [
  /^(?:E +)?[\w.]*(?:Error|Exception)\b[^:]{0,20}: \S|^(?:error|fatal|panic)\b[^:]{0,20}: \S|\berror(?: TS\d+|\[\w+\])?: \S/i,
  /\b(?:not found|no such|denied|refused|rejected|timed out|cannot|can't|could not|couldn't|unable to|invalid|does not exist)\b/i,
  /\b(?:error|fail|failed|failure)\b/i,
];

/** In this order. An error's code, such as TS2305, and a name such as sqlite3 keep their digits. */
const VARYING_PARTS: [RegExp, string][] = [
  [/`[^`]*`|`[^`]*$/g, '<code>'],
  [/\b[a-z][\w+]*:\/\/[^\s"'<>)]+/gi, '<url>'],
  [/(?:\b[A-Za-z]:)?[\w@~.+-]*(?:[/\\][\w@~.+-]*[\w…])+[/\\]?/g, '<path>'],
  [/\b[\w-]+(?:\.[\w-]+)*\.[a-z][a-z\d]{0,4}\b(?!\(|\.\w)/g, '<path>'],
  [
    /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b0x[\da-f]+\b|\b(?=\w*\d)(?=\w*[a-z])(?:[\da-f]{7,}|\w{16,})\b/gi,
    '<id>',
  ],
  [/(?<![A-Za-z\d])\d+(?:[.,:]\d+)*|(?<!\berror\W[A-Z]+\d*)\d{2,}/g, '<n>'],
];
/** A name in backticks tells what went wrong, but quoted code differs each time. */
const QUOTED_NAME = /^`[\w./\\-]+`$/;

/** It is cut shorter than the message, or messages with paths of different lengths would end differently. */
export function patternOf(message: string): string {
  const plain = VARYING_PARTS.reduce(
    (text, [part, name]) => text.replace(part, (found) => (QUOTED_NAME.test(found) ? found : name)),
    message,
  );
  return clip(plain, PATTERN_CHARS);
}

function textOf(output: unknown): string {
  const value = decodeJson(output);
  const told = MESSAGE_PATHS.map((path) => valueAt(value, ...path)).find((text) => text && typeof text === 'string');
  return readableOf(told ?? output).text;
}

/** The line that names the cause, or else the exit code, or else the first. Empty if it said nothing. */
export function failureMessage(output: unknown): string {
  const text = textOf(output);
  const edges = text.length > 2 * EDGE_CHARS ? `${headOf(text, EDGE_CHARS)}\n${tailOf(text, EDGE_CHARS)}` : text;
  const lines = withoutEscapes(edges)
    .replace(WRAPPER_TAG, '')
    .replace(QUOTED_CODE, (code) => oneLine(maskSecrets(code), QUOTED_CHARS))
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => !HEADING.test(line));
  const exit = lines.find((line) => EXIT_CODE.test(line));
  const said = lines.filter((line) => line !== exit);
  // A traceback names its cause last.
  if (said.some((line) => line.startsWith('Traceback'))) said.reverse();
  const cause = CAUSES.map((sign) => said.find((line) => sign.test(line))).find(Boolean);
  const line = (exit ?? said.length > 3) ? (cause ?? exit ?? said[0]) : said[0];
  return oneLine(maskSecrets(line ?? ''), MESSAGE_CHARS);
}
