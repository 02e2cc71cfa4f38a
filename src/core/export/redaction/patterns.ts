// The user's own patterns: where they come from, and how they are run safely.
import { findConfig } from '../../config/discovery';
import { type ConfigOptions, readConfig } from '../../config/read';
import { syntaxFaultOf } from '../../config/schema';
import { quote } from '../../display/text';
import { locationOf } from '../../analysis/location';
import { guarded, PATTERN_TIMEOUT_MS, RunawayPattern } from '../../analysis/search/pattern-guard';
import type { CharRange } from '../../secrets/keys';
import { causeOf, Refusal } from '../../source/refusal';

/** Long texts get more time, at a rate that any sound pattern beats. */
const CHARS_PER_MS = 2000;
const REFUSED = 'Nothing was exported, since a pattern to redact may be missing.';

/** A check goes on without a faulty setting. An export must not: it would leak what the setting was to hide. */
export function configuredPatterns(tracePath: string, { configPath, workspaceRoot }: ConfigOptions): readonly string[] {
  const path = configPath ?? findConfig(tracePath, workspaceRoot);
  if (path === null) return [];
  let redact;
  try {
    redact = readConfig(path).redact ?? [];
  } catch (error) {
    throw new Refusal(`${path}: ${causeOf(error)} ${REFUSED}`);
  }
  if (!('message' in redact)) return redact;
  const { line, column } = locationOf(redact.ref);
  throw new Refusal(`${path}:${line}:${column}: ${redact.message} ${REFUSED}`);
}

export function compilePattern(source: string): RegExp {
  const fault = source === '' ? 'it is empty' : syntaxFaultOf(source);
  if (fault) throw new Refusal(`The pattern to redact ${quote(source)} is no regular expression: ${fault}.`);
  return new RegExp(source, 'gm');
}

/** A pattern that opens with a run, as `[\w.]+@acme` does. */
const OPENING_RUN = /^(\[(?:\\.|[^\\\]])+\]|\\[wdS])\+(?!\?)/;

/**
 * The engine would try such a pattern from every character of a long word, each time to the word's end. A match can
 * start only where the run starts or the last match ended, so only those places are tried.
 */
function matchesOf(pattern: RegExp, text: string): CharRange[] {
  const run = OPENING_RUN.exec(pattern.source)?.[1];
  const seeking = run ? new RegExp(`(?<!${run})${pattern.source}`, pattern.flags) : pattern;
  const adjoining = run ? new RegExp(pattern.source, 'my') : null;
  const matches: CharRange[] = [];
  for (let from = 0; from <= text.length;) {
    seeking.lastIndex = from;
    if (adjoining) adjoining.lastIndex = from;
    const match = adjoining?.exec(text) ?? seeking.exec(text);
    if (!match) break;
    const end = match.index + match[0].length;
    if (end > match.index) matches.push({ start: match.index, end });
    from = Math.max(end, match.index + 1);
  }
  return matches;
}

/** The matches in each text. One watchdog serves them all, since starting one costs more than most searches. */
export function findPatterns(patterns: readonly RegExp[], texts: readonly string[]): CharRange[][] {
  const [first] = patterns;
  if (!first || texts.length === 0) return [];
  let running = first;
  const search = (text: string): CharRange[] => patterns.flatMap((pattern) => matchesOf((running = pattern), text));
  const chars = texts.reduce((sum, { length }) => sum + length, 0);
  try {
    return guarded(first, () => texts.map(search), PATTERN_TIMEOUT_MS + Math.ceil(chars / CHARS_PER_MS));
  } catch (error) {
    if (!(error instanceof RunawayPattern)) throw error;
    throw new Refusal(`Redacting ${quote(running.source)} failed. ${error.message}`);
  }
}
