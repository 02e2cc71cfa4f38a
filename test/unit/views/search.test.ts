import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readBody } from '../../../src/core/model/body';
import { walk } from '../../../src/core/model/placement';
import { runQuery } from '../../../src/core/views';
import type { Inspection } from '../../../src/core/views/inspection';
import { fragmentCount } from '../../../src/core/views/rows';
import type { SearchResult, SearchStart } from '../../../src/core/views/search';
import { Matcher, type SearchPattern } from '../../../src/core/analysis/search/pattern';
import { scan } from '../../../src/core/analysis/search/scan';
import { textsOf } from '../../../src/core/analysis/search/texts';
import { assistant, log, result, text, use, user } from '../../support/claude-records';
import { cli } from '../../support/cli';
import { formatSamples, read, readSample } from '../../support/traces';

const patternOf = (words: string, more: Partial<SearchPattern> = {}): SearchPattern => ({
  text: words,
  matchCase: false,
  isRegex: false,
  ...more,
});

function find(
  inspection: Inspection,
  words: string,
  more: Partial<SearchPattern> = {},
  index: number | SearchStart = 0,
): Promise<SearchResult> {
  return runQuery(inspection, 'search', { pattern: patternOf(words, more), index });
}

function withOutput(content: unknown): string {
  return log([user('go'), assistant('m', use('a')), result('a', {}, { content })]);
}

test.each(['formats/anthropic.sse', 'healthy-run.json'])('in %s, a merged text is found, once', async (name) => {
  const { inspection, trace } = readSample(name);
  const merged = trace.events.find((event) => event.kind === 'reasoning' && fragmentCount(event) > 1);
  const phrase = String(readBody(merged && 'body' in merged ? merged.body : null));
  const { total, match } = await find(inspection, phrase);
  expect([total, match?.text, match?.id]).toEqual([1, phrase, merged?.id]);
});

test('matches are numbered in reading order, through prose, argument values and results', async () => {
  const call = use('a', 'Fetch', { needle: { deep: ['one needle'] } });
  const { inspection } = read(
    log([user('Needle\nneedle'), assistant('m', call), result('a', {}, { content: 'a needle.' })]),
  );
  const results = await Promise.all([0, 1, 2, 3, 99].map((index) => find(inspection, 'needle', {}, index)));
  expect(results.map(({ index, match }) => [index, match?.part, match?.line, match?.before])).toEqual([
    [0, 'body', 1, ''],
    [1, 'body', 2, 'Needle\n'],
    [2, 'input', 1, 'one '],
    [3, 'output', 1, 'a '],
    [3, 'output', 1, 'a '],
  ]);
  expect((await find(inspection, 'Needle', { matchCase: true })).total).toBe(1);
  expect((await find(inspection, '^n.{4}e$', { isRegex: true })).total).toBe(2);
  expect((await find(inspection, 'needle.')).total).toBe(1);
  expect((await find(inspection, 'z*', { isRegex: true })).total).toBe(0);
});

test.each([
  ['an escaped letter', withOutput('a needle').replace('needle', 'ne\\u0065dle'), 'NEEDLE'],
  ['an escaped space', withOutput('the needle').replace('e n', 'e\\u0020n'), 'the needle'],
  ['an escaped mark', log([assistant('m', text('a **fine** pin'))]).replaceAll('*', '\\u002a'), 'fine pin'],
  ['an escaped accent', withOutput('CAFÉ noir').replace('É', '\\u00c9'), 'café noir'],
  ['an escaped slash', withOutput('src/main').replace('src/', 'src\\/'), 'src/main'],
  ['a colour inside the word', withOutput('nee\x1b[1mdle'), 'needle'],
  ['a colour inside one word of two', withOutput('\x1b[0mthe nee\x1b[1;31mdle'), 'the needle'],
  ['a colour inside a word of JSON text', withOutput(JSON.stringify({ said: 'nee\x1b[1mdle' })), 'needle'],
  ['another escape inside the word', withOutput('\x1b[0mnee\x1b[Kdle'), 'needle'],
  ['a line break before it', withOutput('one\ntwo'), 'one\ntwo'],
  ['JSON inside the result', withOutput(JSON.stringify({ out: 'say "hi" there' })), 'say "hi"'],
  ['a number in another spelling', log([assistant('m', use('a', 'Wait', { ms: 7 }))]).replace(':7}', ':7e3}'), '7000'],
  ['a large record around it', withOutput(`${'filler '.repeat(40_000)}needle`), 'needle'],
])('text is found in spite of %s', async (_, content, words) => {
  expect((await find(read(content).inspection, words)).total).toBe(1);
});

test.each([
  ['the dormant app.service unit', {}, ['the dormant `app.service` unit']],
  ['`app.service` unit', {}, ['`app.service` unit']],
  ['app.service', {}, ['app.service', 'app.service']],
  ['is not (running|up)', { isRegex: true }, ['is **not** running']],
  ['234', {}, []],
  ['pkg/init.py', {}, []],
])('prose is searched as it reads and as it is stored: %s', async (words, more, expected) => {
  const answer = 'So the dormant `app.service` unit is **not** running: app.service, 2*3*4, pkg/__init__.py';
  const { inspection } = read(log([assistant('m', text(answer))]));
  const { total } = await find(inspection, words, more);
  const results = await Promise.all(Array.from({ length: total }, (_, index) => find(inspection, words, more, index)));
  expect(results.map(({ match }) => match?.text)).toEqual(expected);
});

test("a sub-agent's report is searched as prose, and a program's output is not", async () => {
  const after = (tool: string): Inspection =>
    read(log([assistant('m', use('a', tool, { prompt: 'Look.' })), result('a', {}, { content: 'a **bold** word' })]))
      .inspection;
  expect((await find(after('Task'), 'a bold word')).total).toBe(1);
  expect((await find(after('Bash'), 'a bold word')).total).toBe(0);
});

test("a search starts at the reader's event, either way, and wraps around", async () => {
  const { inspection, trace } = read(log(['hay', 'needle needle', 'hay', 'needle', 'hay'].map((words) => user(words))));
  const ids = trace.events.filter(({ kind }) => kind === 'user').map(({ id }) => id);
  const from = (isBack: boolean): Promise<number[]> =>
    Promise.all(ids.map(async (id) => (await find(inspection, 'needle', {}, { id, isBack })).index));
  expect(await from(false)).toEqual([0, 0, 2, 2, 0]);
  expect(await from(true)).toEqual([2, 1, 1, 2, 2]);
});

test.each([
  ['Write', { file_path: '/p/a.py', content: 'one\nneedle' }, 'py', 'one\nneedle'],
  ['Bash', { command: 'ls', description: 'a\nneedle' }, 'txt', 'a\nneedle'],
  ['Edit', { file_path: '/p/a.py', old_string: 'a\nb', new_string: 'a\nneedle' }, 'diff', ' a\n-b\n+needle'],
])('a match in an argument of %s leads to that text, whole', async (tool, input, extension, whole) => {
  const { inspection } = read(log([assistant('m', use('a', tool, input))]));
  const { id, holder: part } = (await find(inspection, 'needle')).match!;
  expect((await runQuery(inspection, 'text', { id, part, offset: 0 })).text).toBe(whole);
  expect(await runQuery(inspection, 'textExtension', { id, part })).toBe(extension);
});

test("a step's title is searched as well as its text", async () => {
  const { inspection, trace } = readSample('formats/evidence.json');
  const step = trace.events.find((event) => event.kind === 'step' && event.body);
  const { match } = await find(inspection, step?.kind === 'step' ? step.label : '');
  expect(match).toMatchObject({ id: step?.id, part: 'label' });
});

test('a match far into a long text comes with its surroundings', async () => {
  const { inspection } = read(withOutput(`${'a line\n'.repeat(30_000)}the needle here\n${'more\n'.repeat(9000)}`));
  const { match } = await find(inspection, 'needle');
  expect(match).toMatchObject({ isFar: true, line: 30_001 });
  expect(`${match?.before}|${match?.after}`).toContain('a line\nthe | here\nmore');
});

test("a sub-agent's work is searched, and a filter narrows the search", async () => {
  const { inspection, trace } = readSample('claude-code-session.jsonl');
  const inner = trace.calls.find(({ thread }) => thread.parent);
  const pattern = patternOf(inner?.name ?? '', { matchCase: true });
  const within = async (agent: unknown): Promise<SearchResult> =>
    runQuery(inspection, 'search', { pattern, filter: { agent, kinds: ['call'] }, index: 0 });
  expect((await within(inner?.thread.call?.id)).match?.id).toBe(inner?.id);
  expect((await within('main')).match?.id).not.toBe(inner?.id);
});

test.each(formatSamples())('in %s, sifting raw bytes loses no match', async (name) => {
  const { trace } = readSample(name);
  const texts = [...walk(trace.main.events)].flatMap(({ event }) => textsOf(event, readBody));
  const piece = fc.tuple(fc.constantFrom(...texts), fc.nat(), fc.integer({ min: 1, max: 24 }));
  await fc.assert(
    fc.asyncProperty(piece, async ([{ text: whole }, at, length]) => {
      const matcher = new Matcher(patternOf(whole.slice(at % whole.length).slice(0, length)));
      const found = (await scan(trace, matcher)).reduce((sum, { count }) => sum + count, 0);
      expect(found).toBeGreaterThan(0);
      expect(found).toBe(texts.reduce((sum, each) => sum + matcher.count(each), 0));
    }),
    { numRuns: 40 },
  );
});

test('an invalid or a runaway pattern is reported, and the next search works', async () => {
  const { inspection } = read(withOutput(`${'a'.repeat(80)}!`));
  await expect(find(inspection, '(a', { isRegex: true })).rejects.toThrow(/invalid: Unterminated group/);
  await expect(find(inspection, '(a+)+$', { isRegex: true })).rejects.toThrow(/backtracks/);
  expect((await find(inspection, 'a+!', { isRegex: true })).total).toBe(1);
});

test('a search can be cancelled while it runs', async () => {
  const answers = Array.from({ length: 30_000 }, (_, index) => assistant(`m${index}`, text('some words')));
  const { inspection } = read(log(answers));
  const stop = new AbortController();
  const running = runQuery(inspection, 'search', { pattern: patternOf('words'), index: 0 }, stop.signal);
  stop.abort();
  await expect(running).rejects.toThrow(/abort/);
  expect((await find(inspection, 'words')).total).toBe(30_000);
});

test('matches are ranges in the texts on screen', async () => {
  const { inspection } = read(withOutput(''));
  const params = {
    pattern: patternOf('\\bon\\b', { isRegex: true }),
    texts: ['on and On', 'onion'].map((text) => ({ text, isProse: false })),
  };
  expect(await runQuery(inspection, 'matchRanges', params)).toEqual([
    [
      [0, 2],
      [7, 9],
    ],
    [],
  ]);
});

test('the command lists each matching event with its place, and refuses a bad pattern', () => {
  const content = withOutput('one \x1b[2Jneedle\x07, two needles');
  expect(JSON.parse(cli(['search', '-', 'need.e', '--regex', '--json'], content).stdout)).toMatchObject([
    { kind: 'call', line: 2, matches: 2, part: 'output', excerpt: 'one needle<U+0007>, two needles' },
  ]);
  expect(cli(['search', '-', 'needle'], content).stdout).toMatch(
    /^-:2:\d+: Bash: one needle<U\+0007>.* \(2 matches\)\n$/,
  );
  expect(cli(['search', '-', 'Needle', '--match-case', '--json'], content)).toMatchObject({
    status: 0,
    stdout: '[]\n',
  });
  expect(cli(['search', '-', '(', '--regex'], content)).toMatchObject({ status: 2, stdout: '' });
});
