import { describe, expect, test } from 'vitest';
import { eachEvent } from '../../../src/core/model/placement';
import { type Location, locationOf } from '../../../src/core/analysis/location';
import { glance } from '../../../src/core/session/recognise';
import { parseRecord } from '../../../src/core/source/parse';
import { eachRecord, SAVED_FORMS, type SavedForm, type Shape, shapeOf } from '../../support/saved-forms';
import { formatSamples, read, type Reading, sampleText } from '../../support/traces';

/** Text around the data is kept as a note, which may join a fold. JSON on show keeps the file's order of keys. */
function essence({ summary, events, findings }: Reading): unknown {
  const shown = events.filter(({ kind, label }) => kind !== 'fold' && !/^Text (?:before|after) the data$/.test(label));
  const notes = shown.filter(({ kind }) => kind === 'note').map(({ label }) => label);
  return {
    summary,
    notes: notes.sort(),
    events: shown
      .filter(({ kind }) => kind !== 'note')
      .map((event) => ({
        ...event,
        text: /^[[{]\n/.test(event.text) ? (parseRecord(event.text).value ?? event.text) : event.text,
      })),
    findings: findings.map(({ rule, message }) => [rule, message]).sort(),
  };
}

/** Counted as an editor does, with no help from the product. */
function textAt(text: string, { line, column, endLine, endColumn }: Location): string {
  const lines = text.split(/\r\n|\r|\n/).slice(line - 1, endLine);
  return lines
    .with(-1, lines.at(-1)?.slice(0, endColumn - 1) ?? '')
    .join('\n')
    .slice(column - 1);
}

/** The first and last character of each call's source. */
function callEdges(text: string, { trace }: Reading): string[] {
  const calls = [...eachEvent(trace)].filter(({ kind }) => kind === 'call');
  return calls.map(({ ref }) => textAt(text, locationOf(ref))).map((source) => `${source[0]}${source.at(-1)}`);
}

function save(form: SavedForm, text: string, shape: Shape): { text: string; bytes: Buffer } | null {
  const written = form.write(text, shape);
  return written === null ? null : { text: written, bytes: form.encode?.(written) ?? Buffer.from(written) };
}

const HALF_AN_EMOJI = '\\ud83d';

describe.each(formatSamples())('%s', (name) => {
  const shape = shapeOf(name);
  const text = sampleText(name);
  const clean = read(text);
  const forms = Object.entries(SAVED_FORMS).filter(([, form]) => form.write(text, shape) !== null);
  // After characters of two, three and four bytes, so that a column counted in bytes would miss it.
  let records = 0;
  const faulty = eachRecord(text, shape, (json) =>
    ++records === (shape === 'document' ? 1 : 2)
      ? json.replace(/\s*\}(?=(?:\s*\])?$)/, `,"é|€😀":"${HALF_AN_EMOJI}"}`)
      : json,
  );

  test.each(forms)('reads the same with %s', (_, form) => {
    const saved = save(form, text, shape) ?? expect.unreachable();
    const reading = read(saved.bytes);
    expect(essence(reading)).toEqual(essence(clean));
    expect(callEdges(saved.text, reading)).toEqual(callEdges(text, clean));
    expect(glance({ path: 'a.txt', bytes: saved.bytes })?.format).toBe(clean.summary.format);

    const savedFaulty = save(form, faulty, shape) ?? expect.unreachable();
    const found = read(savedFaulty.bytes).findings.filter(({ rule }) => rule === 'lone-surrogate');
    expect(found.map(({ location }) => textAt(savedFaulty.text, location))).toEqual([HALF_AN_EMOJI]);
  });

  test.each(['sorted keys', 'keys in reverse', 'in an indented array, with sorted keys'])(
    'is recognised with %s when its texts are long',
    (formName) => {
      const padding = 'long '.repeat(60_000);
      const long = text.replace(/("(?:content|text|message)": ?")(?![[{])/g, `$1${padding}`);
      const saved = SAVED_FORMS[formName]?.write(long, shape) ?? long;
      const { format, toolCalls, rounds } = clean.summary;
      expect(read(saved).summary).toMatchObject({ format, toolCalls, rounds });
    },
  );
});
