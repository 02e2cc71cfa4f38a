import { expect, onTestFinished, test, vi } from 'vitest';
import { ReadAhead } from '../../../src/core/ahead/read-ahead';
import { readAhead } from '../../../src/core/ahead/thread';
import { ABRIDGE } from '../../../src/core/formats/claude-code/abridging';
import { ByteScan, SLICE_BYTES } from '../../../src/core/secrets/byte-scan';
import { Loader } from '../../../src/core/session/loader';
import { checkTrace } from '../../../src/core/session/read-trace';
import { runAtOnce } from '../../../src/core/slices';
import { assistant, type Fields, log, result, use, user } from '../../support/claude-records';
import { PROMPT } from '../../support/counting-log';
import { readingOf, readPath, scratchFile } from '../../support/traces';

const KEY = `ghp_${'aB3dE5'.repeat(6)}`;

/** Does the second thread's work first, and then reads the file with its help. */
function readWithHelp(path: string): { loader: Loader; quiet: number[]; abridged: number } {
  const loader = new Loader({ path });
  const ahead = new ReadAhead(loader.trace.files[0]!, ABRIDGE);
  onTestFinished(() => (ahead.stop(), loader.release()));
  readAhead(ahead.order);
  const textOf = vi.spyOn(ahead, 'textOf');
  runAtOnce(loader.read(ahead));
  const abridged = textOf.mock.results.filter(({ value }) => value !== undefined).length;
  return { loader, quiet: [...ahead.order.quiet], abridged };
}

/** A log of six slices and a bit, with each text at its offset. */
function logWith(texts: [offset: number, text: string][]): string {
  const bytes = Buffer.alloc(6 * SLICE_BYTES + 100, ' ');
  bytes.write(`${PROMPT}{"type":"padding","text":"`);
  bytes.write('"}\n', bytes.length - 3);
  for (const [offset, text] of texts) bytes.write(text, offset);
  return scratchFile(bytes);
}

test('the slices that another thread passes over hold nothing, even on their edges', () => {
  const [key, half, lastKey] = [2 * SLICE_BYTES - 10, 3 * SLICE_BYTES, 6 * SLICE_BYTES + 5];
  const path = logWith([
    [key, KEY],
    [half, String.raw`\ud83d`],
    [lastKey, KEY],
  ]);
  const { loader, quiet } = readWithHelp(path);
  expect(quiet).toEqual([1, 0, 1, 0, 1, 0, 0]);
  const [found] = new ByteScan(loader.trace).results();
  expect(found?.secrets.map(({ ref }) => ref.start)).toEqual([key, lastKey]);
  expect(found?.halves.map(({ ref }) => ref.start)).toEqual([half]);
});

const LONG = 'A line of "output" →\n'.repeat(200);
const answered = (id: string, name: string, more: Fields, block: Fields): Fields[] => [
  assistant(`m-${id}`, use(id, name)),
  result(id, more, block),
];

test.each(['\n', '\r\n'])('a log reads the same from abridged records, with lines that end in %j', async (ending) => {
  const patch = [{ oldStart: 1, oldLines: 1, lines: [LONG] }];
  const records = log([
    user('Go.'),
    // The thread leaves the slices next to the reader alone.
    ...answered('first', 'Read', {}, { content: 'x'.repeat(2 * SLICE_BYTES) }),
    ...answered('plain', 'Bash', { toolUseResult: { stdout: LONG, interrupted: true } }, { content: LONG }),
    ...answered('edit', 'Edit', { toolUseResult: { filePath: 'a.ts', structuredPatch: patch } }, {}),
    ...answered('denied', 'Bash', {}, { is_error: true, content: `User rejected it. ${LONG}` }),
    ...answered('agent', 'Task', {}, { content: `Async agent launched. ${LONG}` }),
    ...answered('across', 'Read', {}, { content: 'x'.repeat(SLICE_BYTES) }),
    { type: 'progress', parentToolUseID: 'plain', data: { type: 'bash_progress', fullOutput: LONG } },
    result('orphan', {}, { content: LONG }),
    user([{ type: 'text', text: LONG }]),
    ...answered('torn', 'Bash', {}, { content: `${LONG}TORN` }),
    ...answered('latin', 'Bash', {}, { content: `${LONG}LATIN` }),
  ]);
  const bytes = Buffer.from(records.replaceAll('\n', ending).replace('TORN"', ''));
  bytes[bytes.indexOf('LATIN')] = 0xe9;
  const path = scratchFile(bytes);

  const { loader, abridged } = readWithHelp(path);
  const [helped, alone] = [readingOf(await checkTrace(loader)), readPath(path)];
  expect(abridged).toBe(7);
  expect(helped.events).toEqual(alone.events);
  expect(helped.summary).toEqual(alone.summary);
  expect(helped.findings).toEqual(alone.findings);
  expect(helped.trace.calls.map(({ extra }) => extra?.changes?.start)).toEqual(
    alone.trace.calls.map(({ extra }) => extra?.changes?.start),
  );
  expect(helped.trace.damage.map(({ kind }) => kind)).toEqual(['syntax', 'encoding']);
});
