// What a failed call said, cut down to the line by which it can be grouped with others.
import { headOf, oneLine, tailOf, withoutEscapes } from '../display/text';
import { decodeJson } from '../model/body';
import { readableOf } from '../model/content';
import { maskSecrets } from '../secrets/masking';
import { valueAt } from '../source/node';

const EDGE_CHARS = 8000;
const MESSAGE_CHARS = 160;
const MESSAGE_PATHS = [['error', 'message'], ['error'], ['stderr'], ['message'], ['output'], ['content'], ['stdout']];
const WRAPPER_TAG = /<\/?(?:[a-z]+_)*(?:error|output|stderr|stdout)>/g;
const EXIT_CODE =
  /^\W*(?:error: )?(?:(?:the )?(?:command|process) (?:exited|failed|finished) with )?(?:exit(?:ed)?|return)? ?(?:code|status)\W*-?\d+/i;
const HEADING =
  /^(?:chunk id|wall time|original token count|total output lines|command|directory)\b.*:|^\[?\w+[\]:]$|^\W*$/i;
/** From the surest sign of the cause to the weakest. */
const CAUSES = [
  /^(?:E +)?[\w.]*(?:Error|Exception)\b[^:]{0,20}: \S|^(?:error|fatal|panic)\b[^:]{0,20}: \S|\berror(?: TS\d+|\[\w+\])?: \S/i,
  /\b(?:not found|no such|denied|refused|rejected|timed out|cannot|can't|could not|couldn't|unable to|invalid|does not exist)\b/i,
  /\b(?:error|fail|failed|failure)\b/i,
];

const VARYING_PARTS: [RegExp, string][] = [
  [/\b[a-z][\w+]*:\/\/[^\s"'`<>)]+/gi, '<url>'],
  [
    /(?:\b[A-Za-z]:)?[\w@~.+-]*(?:[/\\][\w@~.+…-]+)+[/\\]?|\b[\w-]{2,}(?:\.[\w-]+)*\.[a-z][a-z\d]{0,4}\b(?!\(|\.\w)/g,
    '<path>',
  ],
  [
    /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b0x[\da-f]+\b|\b(?=\w*\d)(?=\w*[a-z])(?:[\da-f]{7,}|\w{16,})\b/gi,
    '<id>',
  ],
  [/(?<![A-Za-z\d])\d+(?:[.,:]\d+)*/g, '<n>'],
];

export function patternOf(message: string): string {
  return VARYING_PARTS.reduce((text, [part, name]) => text.replace(part, name), message);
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
