import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { previewOf, quickFix, Repair } from '../../../src/core';
import { INTERRUPTED } from '../../../src/core/formats/mending/mending';
import { assistant, log, result, text, use, user } from '../../support/claude-records';
import { FAKE_KEY } from '../../support/mutations';
import { image, png, stuck } from '../../support/refusals';
import { chainOf, recordsOf, repaired } from '../../support/repairs';
import { jsonLines, read, sampleText } from '../../support/traces';

const without = (lines: string, index: number): string => lines.split('\n').toSpliced(index, 1).join('\n');
const session = log([
  user('Go.'),
  assistant('m1', use('a')),
  result('a'),
  assistant('m2', text('Done.')),
  user('More.'),
]);
const lostResult = without(session, 2);
const request = (...messages: object[]): object => ({ model: 'claude-a', max_tokens: 9, messages });
const says = (role: string, content: unknown): object => ({ role, content });
const answer = (id: string): object => ({ type: 'tool_result', tool_use_id: id, content: 'done' });
const interrupted = (id: string): object => ({ ...answer(id), content: INTERRUPTED, is_error: true });

describe('in a log', () => {
  it('says that a lost result costs the history, and puts it back under its id with no other change', async () => {
    expect(read(lostResult).findings[0]?.message).toContain('the history before it is lost');
    const { copy } = await repaired(lostResult);
    expect(without(copy, 2)).toBe(lostResult);
    expect(chainOf(copy).ids).toEqual(['u0', 'u1', 'u2', 'u3', 'u4']);
    expect(read(copy).trace.calls[0]?.status).toBe('error');
  });

  it.each([9, 9000])('drops a damaged record of an indented log whose first prompt has %i letters', async (length) => {
    const records = recordsOf(session.replace('Go.', 'o'.repeat(length))).map((each) => JSON.stringify(each, null, 2));
    const { copy } = await repaired(records.join('\n').replace('"Done."', 'Done'));
    expect([read(copy).problems, read(copy).trace.prompts.length]).toEqual([[], 2]);
  });

  it('claims no loss for a gap that the agent never walks into', () => {
    const later = log([user('Anew.'), assistant('m3', text('Yes.'))], 'v');
    expect(read(lostResult + later).findings[0]?.message).toMatch(/has no result(?!.*is lost)/);
  });

  it('threads results that were never written into the chain', async () => {
    const { copy } = await repaired(
      log([user('Go.'), assistant('m1', use('a')), assistant('m1', use('b')), user('Well?')]),
    );
    expect(chainOf(copy).ids).toEqual(recordsOf(copy).map(({ uuid }) => uuid));
    expect(read(copy).trace.calls.map(({ status }) => status)).toEqual(['error', 'error']);
  });

  it('gives the children of dropped records the nearest parent that stays', async () => {
    const { copy } = await repaired(log([user('Go.'), result('x'), result('y'), assistant('m', text('Hm.'))]));
    expect(chainOf(copy).ids).toEqual(['u0', 'u3']);
  });

  it('drops the comma with a record that was copied from a list', async () => {
    const lines = log([user('Go.'), assistant('m', text('Hm.')), result('x')]).replaceAll('\n', ',\n');
    expect((await repaired(lines)).copy).toBe(without(lines, 2));
  });

  it('takes a dropped record out of what a compaction keeps', async () => {
    const compactMetadata = { preservedMessages: { uuids: ['u1', 'u2'] } };
    const boundary = { type: 'system', subtype: 'compact_boundary', logicalParentUuid: 'u2', compactMetadata };
    const { copy } = await repaired(log([user('Go.'), assistant('m', text('Hm.')), result('x'), boundary]));
    expect(recordsOf(copy).at(-1)).toMatchObject({
      logicalParentUuid: 'u1',
      compactMetadata: { preservedMessages: { uuids: ['u1'] } },
    });
  });

  it.each([
    ['a loop', session.replace('"parentUuid":"u0"', '"parentUuid":"u3"')],
    ['a wrong parent', session.replace('"parentUuid":"u3"', '"parentUuid":"gone"')],
    ['two records on a line', session.replace('\n', '')],
    ['a run of NUL bytes', session.replace('{"parentUuid":"u2"', '\0\0\0$&')],
    ['half a last record', `${session}{"type":"user","mess`],
    ['half an emoji', session.replace('Done.', 'Done.\\ud83d')],
  ])('undoes %s to the byte', async (_, faulty) => {
    expect((await repaired(faulty)).copy).toBe(session);
  });

  it('gives a record whose id is taken one of its own', async () => {
    const { copy } = await repaired(session.replaceAll('"u3"', '"u0"'));
    expect(new Set(chainOf(copy).ids).size).toBe(5);
  });

  it('masks every copy of a key, except in signed thinking, which the provider would then refuse', async () => {
    const thinking = { type: 'thinking', thinking: `It is ${FAKE_KEY}`, signature: 'c2ln' };
    const { copy, report } = await repaired(log([user(`${FAKE_KEY} ${FAKE_KEY}`), assistant('m', thinking)]));
    expect(copy.split(FAKE_KEY)).toHaveLength(2);
    expect(copy).toContain(JSON.stringify(thinking));
    expect(report.left.map(({ rule }) => rule)).toEqual(['secret-exposed']);
  });

  it('keeps CRLF and a byte order mark, and writes what was converted as plain UTF-8', async () => {
    const { copy } = await repaired(lostResult);
    const asWindows = (lines: string): string => `\ufeff${lines.replaceAll('\n', '\r\n')}`;
    expect((await repaired(asWindows(lostResult))).copy).toBe(asWindows(copy));
    for (const saved of [gzipSync(lostResult), Buffer.from(`\ufeff${lostResult}`, 'utf16le')])
      expect(await repaired(saved)).toMatchObject({ copy, report: { isConverted: true } });
  });
});

describe('in a Codex rollout', () => {
  const records = recordsOf(sampleText('formats/codex.jsonl'));
  const at = records.findIndex((record) => JSON.stringify(record).includes('function_call_output'));
  const numbered = (list: object[]): string => jsonLines(list.map((record, ordinal) => ({ ordinal, ...record })));
  const ordinalsOf = (copy: string): unknown[] => recordsOf(copy).map(({ ordinal }) => ordinal);

  it('keeps the ordinals running on', async () => {
    const { copy } = await repaired(numbered(records.toSpliced(at, 1)));
    expect(ordinalsOf(copy)).toEqual(records.map((_, index) => index));
    const withGap = await repaired(without(numbered(records), at));
    expect(ordinalsOf(withGap.copy)).toEqual(ordinalsOf(copy));
  });

  it('makes a copy that is named as a rollout the thread of its name', async () => {
    const id = '019cadc5-6280-7abc-8000-000000000001';
    const { copy, report } = await repaired(
      jsonLines(records.toSpliced(at, 1)),
      `rollout-2026-03-02T09-00-00-${id}.jsonl`,
    );
    expect(recordsOf(copy)[0]).toMatchObject({ payload: { id } });
    expect(report.resume?.command).toBe(`codex resume ${id}`);
  });
});

describe.each([
  ['one line', (value: object) => JSON.stringify(value)],
  ['tabs and CRLF', (value: object) => JSON.stringify(value, null, '\t').replaceAll('\n', '\r\n')],
])('in a request saved with %s', (_, saved) => {
  const asks = says('assistant', [use('a'), use('b'), use('c')]);
  const last = says('assistant', 'Done.');
  const all = ['a', 'b', 'c'];

  it.each([
    ['in the order of the calls', [says('user', [answer('b')])], [interrupted('a'), answer('b'), interrupted('c')]],
    ['and no others', [says('user', [answer('x'), ...all.map(answer), answer('c'), answer('y')])], all.map(answer)],
    ['before the words of the turn', [says('user', [text('Hm.')])], [...all.map(interrupted), text('Hm.')]],
  ])('leaves results %s, laid out like their neighbours', async (_, faulty, content) => {
    const { copy } = await repaired(saved(request(says('user', 'Go.'), asks, ...faulty, last)));
    expect(copy).toBe(saved(request(says('user', 'Go.'), asks, says('user', content), last)));
  });

  it('mends a chat that has no calls to tell its provider by', async () => {
    const { copy } = await repaired(saved(request(says('user', [text('Go.'), text('')]))));
    expect(copy).toBe(saved(request(says('user', [text('Go.')]))));
  });

  it('puts results ahead of a message that is plain text', async () => {
    const { copy } = await repaired(saved(request(asks, says('user', 'Well?'))));
    expect(JSON.parse(copy)).toEqual(request(asks, says('user', [...all.map(interrupted), text('Well?')])));
  });

  it('moves a late result, and drops the message that is left empty', async () => {
    const opening = [says('user', 'Go.'), says('assistant', [use('a')])];
    const { copy } = await repaired(
      saved(request(...opening, says('user', [text('Hm.')]), last, says('user', [answer('a')]))),
    );
    expect(copy).toBe(saved(request(...opening, says('user', [answer('a'), text('Hm.')]), last)));
  });
});

it('drops a repeated call whose id a stray result has too', async () => {
  const call = (id: string): object => ({ id, type: 'function', function: { name: 'ls', arguments: '{}' } });
  const asks = (...ids: string[]): object => ({ role: 'assistant', tool_calls: ids.map(call) });
  const told = { role: 'tool', tool_call_id: 'b', content: 'ok' };
  const messages = [says('user', 'Go.'), asks('a'), told, asks('b', 'b'), told];
  const { report } = await repaired(JSON.stringify({ model: 'gpt-5', messages }));
  expect(report.changes.map(({ fix }) => fix)).toContain('Drop the repeated call');
  expect(report.left).toEqual([]);
});

it.each([
  ['Claude Code', log([user('Go.'), assistant('m', use('')), user('Well?')])],
  ['Anthropic', JSON.stringify(request(says('user', 'Go.'), says('assistant', [use('')]), says('user', 'Well?')))],
  [
    'Bedrock',
    JSON.stringify({
      modelId: 'claude-a',
      messages: [
        says('user', [{ text: 'Go.' }]),
        says('assistant', [{ toolUse: { toolUseId: '', name: 'ls', input: {} } }]),
        says('user', [{ text: 'Well?' }]),
      ],
    }),
  ],
  [
    'OpenAI Chat',
    JSON.stringify({
      model: 'gpt-5',
      messages: [
        says('user', 'Go.'),
        { role: 'assistant', tool_calls: [{ id: '', type: 'function', function: { name: 'ls', arguments: '{}' } }] },
        says('user', 'Well?'),
      ],
    }),
  ],
  [
    'OpenAI Responses',
    JSON.stringify({
      model: 'gpt-5',
      input: [
        says('user', 'Go.'),
        { type: 'function_call', call_id: '', name: 'ls', arguments: '{}' },
        says('user', 'Well?'),
      ],
    }),
  ],
])('gives no answer to a call of %s that has no id to answer by', async (_, trace) => {
  const { copy, report } = await repaired(trace);
  expect(copy).not.toContain(INTERRUPTED);
  expect(report.left).not.toEqual([]);
});

it('moves nothing in a request whose JSON is invalid', async () => {
  const late = says('assistant', [use('a'), { type: 'thinking', thinking: 'Hm.', signature: 'c2ln' }]);
  const body = { ...request(says('user', 'Go.'), late, says('user', [answer('a')])), thinking: { type: 'enabled' } };
  const saved = `/* Saved by hand. */\n${JSON.stringify(body, null, 2)}`;
  // An overlapping paste, which starts the message again in the middle of a string.
  const broken = saved.replace(/("role": "assistant",[^]*?"tool_)/, '$1 $1');
  const { copy, report } = await repaired(broken);
  expect(copy).toBe(broken);
  expect(report.left.map(({ rule }) => rule).sort()).toEqual(['invalid-json', 'misplaced-thinking']);
});

describe('a Quick Fix', () => {
  const [{ rule, message, location }] = read(lostResult).findings as [ReturnType<typeof read>['findings'][number]];
  const fixIn = (source: string) =>
    quickFix({ path: 'trace', bytes: Buffer.from(source) }, { rule, message, ...location });

  it('is one insertion at the end of the call', async () => {
    const end = { line: 2, column: (lostResult.split('\n')[1]?.length ?? 0) + 1 };
    const line = (await repaired(lostResult)).copy.split('\n')[2];
    expect(await fixIn(lostResult)).toEqual([{ from: end, to: end, text: `\n${line}` }]);
  });

  it('refuses a text that has changed under it', async () => {
    await expect(fixIn(`\n${lostResult}`)).rejects.toThrow('The text has changed');
  });
});

it('previews only the records that change, with their keys masked', async () => {
  const repair = await Repair.of({ path: 'trace', bytes: Buffer.from(lostResult.replace('More.', FAKE_KEY)) });
  const { before, after } = previewOf(repair.original, repair.edits('copy'), repair.report('copy').changes);
  expect(after.match(/^\/\/ Line.*/gm)).toEqual([
    '// Line 2: Answer the call as interrupted',
    '// Line 4: Mask the key',
  ]);
  expect(after).toContain('//   Bash call "a" has no result');
  expect([before, after].map((side) => side.includes('"is_error": true'))).toEqual([false, true]);
  expect(before + after).not.toMatch(new RegExp(`Done|${FAKE_KEY}`));
});

it('previews every one of many large images that go', async () => {
  const images = Array.from({ length: 8 }, () => user([image(png(9, 700_000))]));
  const bytes = Buffer.from(stuck('No endpoints found that support image input', ...images));
  const repair = await Repair.of({ path: 'trace', bytes });
  const { before, after } = previewOf(repair.original, repair.edits('copy'), repair.report('copy').changes);
  expect([before.match(/"image\/png"/g)?.length, after.match(/Image removed/g)?.length]).toEqual([8, 8]);
  expect(before.length).toBeLessThan(10_000);
});

it('moves thinking ahead of a message whose content is a plain text', async () => {
  const thinking = { type: 'thinking', thinking: 'Hm.', signature: 'c2ln' };
  const [prompt, results] = [says('user', 'Go.'), says('user', [answer('a')])];
  const sent = (...response: object[]): object => ({
    ...request(prompt, ...response, results),
    thinking: { type: 'enabled' },
  });
  const { copy } = await repaired(
    JSON.stringify(sent(says('assistant', 'So.'), says('assistant', [thinking, use('a')]))),
  );
  expect(JSON.parse(copy)).toEqual(sent(says('assistant', [thinking, text('So.')]), says('assistant', [use('a')])));
});
