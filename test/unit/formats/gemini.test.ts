import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { jsonLines, read, type Reading, readPath, readSample, scratchFolder } from '../../support/traces';

const timestamp = '2026-03-02T09:00:00Z';
const header = { sessionId: 'main', projectHash: 'p', startTime: timestamp };
const tokens = { input: 10, output: 2, cached: 0, thoughts: 3, tool: 0, total: 15 };
const user = (id: string, text = id): object => ({ id, timestamp, type: 'user', content: [{ text }] });
const model = (id: string, rest: object = {}): object => ({
  id,
  timestamp,
  type: 'gemini',
  content: id,
  tokens,
  ...rest,
});
const results = (output: string): object[] => [{ functionResponse: { id: 'c', response: { output } } }];
const call = (rest: object = {}): object => ({
  id: 'c',
  name: 'run_shell_command',
  args: { command: 'x' },
  status: 'success',
  result: results('done'),
  timestamp: '2026-03-02T09:00:02Z',
  ...rest,
});
const echo = { id: 'echo', timestamp, type: 'user', content: results('done') };
const replay = (...records: object[]): Reading => read(jsonLines([header, ...records]));
const said = ({ events }: Reading): string[] =>
  events
    .filter(({ kind }) => ['user', 'text', 'marker'].includes(kind))
    .map(({ kind, label, text }) => (kind === 'marker' ? label : text));

describe('gemini', () => {
  it('reads the sample, counting a rewritten message once and thoughts as output', () => {
    const { summary, problems } = readSample('formats/gemini.jsonl');
    expect(summary).toMatchObject({
      format: 'gemini',
      status: 'completed',
      rounds: 4,
      toolCalls: 2,
      usage: { outputTokens: 210 },
    });
    expect(problems).toEqual([]);
  });

  it('reads a document as it does the log of its changes', () => {
    const messages = [user('u'), model('a', { toolCalls: [call()] }), model('b')];
    const log = replay(user('u'), model('a', { tokens: null }), messages[1]!, echo, { $set: { messages } });
    for (const reading of [log, read({ messages, ...header })]) {
      expect(said(reading)).toEqual(['u', 'a', 'b']);
      expect(reading.summary).toMatchObject({ rounds: 2, toolCalls: 1, usage: { outputTokens: 10 } });
      expect(reading.trace.calls).toMatchObject([{ durationMs: 2000, basis: 'elapsed' }]);
    }
  });

  it('keeps the history and the spend that a compaction drops, and shows no turn twice', () => {
    const messages = [user('s', '<state_snapshot>x</state_snapshot>'), user('u2', 'u'), model('a2', { tokens: null })];
    const reading = replay({ $set: { messages: [user('c', '<session_context>')] } }, user('u'), model('a'), {
      $set: { messages },
    });
    expect(said(reading)).toEqual(['u', 'a', 'Context compacted']);
    expect(reading.summary).toMatchObject({ status: 'completed', rounds: 1, usage: { outputTokens: 5 } });
  });

  it.each([
    ['v', [false, true]],
    ['unknown', [true, true]],
  ])('rewinds to %s, and still counts the spend', (id, expected) => {
    const { trace, summary } = replay(user('u'), model('a'), user('v'), model('b'), { $rewindTo: id });
    expect(trace.rounds.map(({ abandoned }) => abandoned)).toEqual(expected);
    expect(summary.usage.outputTokens).toBe(10);
  });

  it.each([
    [{ result: results('Output: x\nExit Code: 1\nProcess Group PGID: 5') }, 'error'],
    [{ result: results('Output: a log\nExit Code: 1\nof another run') }, 'ok'],
    [{ status: 'error' }, 'error'],
    [{ status: 'cancelled', result: results('[Operation Cancelled] Reason: User denied execution.') }, 'denied'],
    [{ status: 'cancelled', result: null }, 'denied'],
    [{ status: 'awaiting_approval', result: null }, 'pending'],
  ])('judges %j as %s', (rest, status) => {
    expect(replay(model('a', { toolCalls: [call(rest)] })).events.at(-1)).toMatchObject({ status });
  });

  const open = model('a', { toolCalls: [call({ status: 'executing', result: null })] });
  it.each<[string, object[], string[]]>([
    ['a newer message type', [{ id: 'n', type: 'later', content: 'x' }, { $later: 1 }], []],
    [
      'an open call in a cancelled turn',
      [open, { id: 'i', type: 'info', content: 'Request cancelled.' }, user('u')],
      [],
    ],
    ['a call that is finished by a later line', [open, model('a', { toolCalls: [call()] }), user('u')], []],
    ['a call that is passed over', [open, user('u')], ['unanswered-call']],
    ['a result with no call', [model('a'), echo], ['orphan-result']],
    ['one id with two inputs', [model('a', { toolCalls: [call(), call({ args: {} })] })], ['duplicate-call-id']],
    [
      'a wrong total, written twice',
      Array<object>(2).fill(model('a', { tokens: { ...tokens, total: 9 } })),
      ['usage-mismatch'],
    ],
    [
      'a call with no name, written twice',
      Array<object>(2).fill(model('a', { toolCalls: [{ id: 'c' }] })),
      ['invalid-field'],
    ],
    ['an API error', [{ id: 'e', type: 'error', content: '[API Error: quota]' }], ['provider-error']],
  ])('%s', (_, records, expected) => {
    expect(replay(...records).problems).toEqual(expected);
  });

  it.each([
    ['child', 10, false],
    ['absent', 5, true],
    ['../main/child', 5, true],
  ])('looks for sub-agent %s only in the folder of its session', (agentId, outputTokens, isMissing) => {
    const folder = scratchFolder();
    mkdirSync(join(folder, 'main'));
    writeFileSync(join(folder, 'main/child.jsonl'), jsonLines([{ ...header, kind: 'subagent' }, model('b')]));
    writeFileSync(join(folder, 'log'), jsonLines([header, model('a', { toolCalls: [call({ agentId })] })]));
    const { summary, trace } = readPath(join(folder, 'log'));
    expect([summary.usage.outputTokens, trace.calls[0]?.extra?.logIsMissing ?? false]).toEqual([
      outputTokens,
      isMissing,
    ]);
  });
});

describe('current versions', () => {
  const wrapped = (text: string, source = ''): string => `<untrusted_context${source}>\n${text}\n</untrusted_context>`;
  const written = (id: string, text: string): object => ({ id, timestamp, type: 'gemini', content: [{ text }] });
  const notice = (type: string, content: string): object => ({ id: content, timestamp, type, content });
  const summaryText = '<state_snapshot>So far</state_snapshot>';

  it.each([
    [wrapped('Output: x\nExit Code: 2\nProcess Group PGID: 5'), 'error', 'exit 2'],
    [`${wrapped('Output: x\nExit Code: 2', ' source="remote"')}\n\n<hook_context>Hi</hook_context>`, 'error', 'exit 2'],
    [wrapped('Output: (empty)\nSignal: 9\nProcess Group PGID: 5'), 'error', 'killed'],
    [wrapped('Command was automatically cancelled because it exceeded the timeout'), 'error', 'timed out'],
    [wrapped('Command was cancelled by user before it could complete.'), 'error', 'aborted'],
    ['Output: x\nExit Code: 0\nSignal: 0\nBackground PIDs: (none)', 'ok', undefined],
  ])('the shell result %j, in the call or only in its echo', (output, status, badge) => {
    const inCall = replay(model('a', { toolCalls: [call({ result: results(output) })] }));
    const scheduled = model('a', { toolCalls: [call({ status: 'scheduled', result: undefined })] });
    for (const { trace, events } of [inCall, replay(scheduled, { ...echo, content: results(output) })]) {
      expect([trace.calls[0]?.status, trace.calls[0]?.extra?.badge]).toEqual([status, badge]);
      expect(events.find(({ kind }) => kind === 'call')?.text).not.toContain('untrusted_context');
    }
  });

  it('keeps the tags that a file itself holds', () => {
    const quoted = `See:\n${wrapped('x')}`;
    const { events } = replay(model('a', { toolCalls: [call({ name: 'read_file', result: results(quoted) })] }));
    expect(events.at(-1)?.text).toBe(quoted);
  });

  it('gives each call its own result, where it holds those of its batch', () => {
    const result = [{ functionResponse: { id: 'other', response: { output: 'Exit Code: 1' } } }, ...results('mine')];
    expect(replay(model('a', { toolCalls: [call({ result })] })).events.at(-1)).toMatchObject({
      status: 'ok',
      text: 'mine',
    });
  });

  it.each([
    ['[Operation Cancelled] Reason: User denied execution.', 2000],
    ['[Operation Cancelled] Reason: User cancelled tool execution.', 0],
  ])('counts %s as a wait of %d ms', (output, waitingMs) => {
    const toolCalls = [call({ status: 'cancelled', result: results(output) })];
    expect(replay(model('a', { toolCalls })).summary.waitingMs).toBe(waitingMs);
  });

  it("counts the wait for an answer as the person's", () => {
    const { summary } = replay(model('a', { toolCalls: [call({ name: 'ask_user' })] }));
    expect(summary).toMatchObject({ waitingMs: 2000, toolMs: 0 });
  });

  it.each([
    'Binary content received. Proceeding with analysis.',
    '[The previous response was interrupted before it completed.]',
  ])("takes %j for the CLI's own", (text) =>
    expect(replay(user('u'), model('a'), written('b', text)).summary.rounds).toBe(1),
  );

  it('shows a compaction that is written as new messages and a patch, and no turn twice', () => {
    const restated = [user('s', summaryText), written('k', 'Got it.'), user('u2', 'u'), written('a2', 'a')];
    const reading = replay(
      user('u'),
      model('a'),
      ...restated,
      { $patch: { removeIds: ['u', 'a'] } },
      user('v'),
      model('b'),
    );
    expect(said(reading)).toEqual(['u', 'a', 'Context compacted', 'v', 'b']);
    expect(reading.summary).toMatchObject({ rounds: 2, usageIsLowerBound: true });
    expect(reading.trace.events.some(({ abandoned }) => abandoned)).toBe(false);
  });

  it('takes a later prompt for one, even if no patch ended the compaction', () => {
    const later = { ...user('v'), timestamp: '2026-03-02T09:01:00Z' };
    expect(said(replay(user('u'), model('a'), user('s', summaryText), later)).at(-1)).toBe('v');
  });

  it.each<[object, string[]]>([
    [{ $patch: { updates: [{ id: 'u', content: [{ text: summaryText }] }], removeIds: ['b'] } }, ['Context compacted']],
    [{ $patch: { removeIds: ['v', 'b', 'Tip'] } }, ['Rewound to an earlier message']],
    [{ $patch: { updates: [{ id: 'a', content: [{ text: 'a' }] }], removeIds: ['Tip'] } }, []],
    [{ $rewindTo: 'Tip' }, []],
  ])('marks %j as %j', (record, markers) => {
    const reading = replay(user('u'), model('a'), user('v'), model('b'), notice('info', 'Tip'), record);
    expect(said(reading).slice(5)).toEqual(markers);
  });

  it('lays a notice of the token limit to its response, before or after it', () => {
    const cut = notice('info', '⚠️  Response truncated due to token limits.');
    for (const records of [
      [cut, model('b')],
      [model('b'), cut],
    ]) {
      const { problems, trace } = replay(user('u'), model('a'), user('v'), ...records);
      expect([problems, trace.facts.saw.stops.unusual[0]?.round.number]).toEqual([['output-truncated'], 2]);
    }
  });

  it('records a blocked response as a refusal', () => {
    const stopped = replay(user('u'), model('a'), notice('info', '⚠️  Response stopped due to safety reasons.'));
    expect(stopped.trace.facts.saw.stops.unusual[0]?.reason).toBe('refusal');
    const blocked = replay(user('u'), notice('error', 'The model response was blocked due to safety settings.'));
    expect([said(blocked), blocked.summary.status]).toEqual([['u', 'Refused'], 'failed']);
  });

  it('invents no failure for a call that an abort left open', () => {
    const lost = {
      ...echo,
      content: [{ functionResponse: { id: 'c', response: { error: 'Response was lost or interrupted.' } } }],
    };
    const open = model('a', { toolCalls: [call({ status: 'scheduled', result: undefined })] });
    const { trace, problems } = replay(user('u'), open, lost, user('v'));
    expect([trace.calls[0]?.status, problems]).toEqual(['unanswered', []]);
  });
});
