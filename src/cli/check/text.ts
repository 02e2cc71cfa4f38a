import { inert } from '../../core/display/text';
import { formatCount, plural } from '../../core/display/units';
import { problemsText } from '../../core/display/words';
import {
  countProblems,
  type FileReport,
  type FindingReport,
  isDoubtful,
  type Severity,
  type Verdict,
} from '../../core';
import { paint } from '../output';

const SEVERITY_COLOURS = { error: paint.red, warning: paint.yellow, info: paint.blue };
const VERDICTS: Record<Verdict, string> = {
  held: paint.green('✓ held         '),
  violated: paint.red('✗ violated     '),
  'not-evaluated': paint.yellow('○ not evaluated'),
};
/** Characters that take two cells of a terminal. */
const WIDE =
  /[\p{Emoji_Presentation}\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\u3000-\u303f\uff01-\uff60]/gu;

export function countSeverities(files: readonly FileReport[]): Record<Severity, number> {
  return countProblems(files.flatMap(({ findings }) => findings));
}

export function closingLine(files: readonly FileReport[]): string {
  if (files.length === 0) return 'no traces were checked';
  const doubtful = files.filter(({ reading }) => reading && isDoubtful(reading)).length;
  const [problems, checked] = [problemsText(countSeverities(files), doubtful > 0), plural(files.length, 'file')];
  return doubtful > 0
    ? `${checked}, ${formatCount(doubtful)} inferred or partly read: ${problems}`
    : `${problems} in ${checked}`;
}

function widthOf(text: string): number {
  return Array.from(text.replace(/\p{Mark}/gu, '').replace(WIDE, '  ')).length;
}

function pathText(path: string): string {
  return inert(path).replaceAll('\n', '<U+000A>');
}

function* findingLines(path: string, finding: FindingReport): Iterable<string> {
  const { line, column, severity, message, rule, excerpt, related } = finding;
  const colour = SEVERITY_COLOURS[severity];
  yield `${paint.bold(`${pathText(path)}:${line}:${column}`)} ${colour(severity)} ${message} ${paint.dim(`[${rule}]`)}`;
  const gutter = String(line).padStart(5);
  const indent = ' '.repeat(gutter.length);
  if (excerpt) {
    const { before, token, after } = excerpt;
    yield `${paint.dim(`${gutter} |`)} ${before}${token}${after}`;
    yield `${paint.dim(`${indent} |`)} ${' '.repeat(widthOf(before))}${colour('^'.repeat(Math.max(1, widthOf(token))))}`;
  }
  for (const other of related)
    yield paint.dim(`${indent} = ${pathText(other.path)}:${other.line}:${other.column} ${other.message}`);
  yield '';
}

export function* textLines(files: readonly FileReport[]): Iterable<string> {
  for (const { path, findings, invariants } of files) {
    for (const finding of findings) yield* findingLines(path, finding);
    if (invariants.length === 0) continue;
    yield `${paint.bold(pathText(path))} invariants`;
    for (const { verdict, label, reason } of invariants)
      yield `  ${VERDICTS[verdict]}  ${label} ${paint.dim(`· ${reason}`)}`;
    yield '';
  }
  yield closingLine(files);
}
