import { describe, expect, it } from 'vitest';
import { jsonLines, read, type Reading, readSample } from '../../support/traces';

const thread = (id = 't'): object[] => [{ type: 'thread.started', thread_id: id }, { type: 'turn.started' }];
const end = (tokens: number): object => ({ type: 'turn.completed', usage: { input_tokens: 1, output_tokens: tokens } });
const item = (phase: string, rest: object): object => ({ type: `item.${phase}`, item: { id: 'item_0', ...rest } });
const command = { type: 'command_execution', command: "bash -lc 'ls -a'" };
const done = item('completed', { ...command, status: 'completed', exit_code: 0 });
const run = (...records: (object | object[])[]): Reading => read(jsonLines([...thread(), ...records.flat()]));

describe('codex exec', () => {
  it('reads a record whose field is an object with a member named toString', () => {
    const changes = [{ path: { toString: null, valueOf: null }, kind: 'update' }];
    const { summary, problems } = run(item('completed', { type: 'file_change', changes, status: 'completed' }), end(1));
    expect(summary.toolCalls).toBe(1);
    expect(problems).toEqual([]);
  });

  it.each([
    ['wait', 'errored', 'error'],
    ['wait', 'running', 'ok'],
    ['close_agent', 'running', 'error'],
    ['close_agent', 'completed', 'ok'],
  ])('after %s finds a sub-agent %s, its spawn is %s', (tool, state, status) => {
    const collab = (id: string, fields: object): object =>
      item('completed', { id, type: 'collab_tool_call', status: 'completed', receiver_thread_ids: ['c'], ...fields });
    const { trace } = run(
      collab('item_0', { tool: 'spawn_agent' }),
      collab('item_1', { tool, agents_states: { c: { status: state } } }),
    );
    expect(trace.calls.map((call) => call.status)).toEqual([status, 'ok']);
  });

  it('shows the structured result of an MCP tool that gives no other', () => {
    const result = { content: [], structured_content: { loaves: 3 } };
    const { events } = run(
      item('completed', { type: 'mcp_tool_call', server: 's', tool: 't', result, status: 'completed' }),
    );
    expect(events.at(-1)?.text).toContain('"loaves": 3');
  });

  it('reads the sample, giving each turn its share of the running total', () => {
    const { summary, trace, problems } = readSample('formats/codex-exec.jsonl');
    expect(summary).toMatchObject({
      format: 'codex-exec',
      status: 'completed',
      toolCalls: 3,
      failedCalls: 1,
      durationMs: null,
      usage: { outputTokens: 228 },
    });
    expect(trace.rounds.map(({ usage }) => usage?.outputTokens)).toEqual([210, 18]);
    expect(problems).toEqual([]);
  });

  it.each([
    [{ status: 'completed', exit_code: 0 }, 'ok'],
    [{ status: 'completed', exit_code: 3 }, 'error'],
    [{ status: 'failed', exit_code: null }, 'error'],
    [{ status: 'declined', exit_code: null }, 'denied'],
    [{ status: 'completed', exit_code: null }, 'unknown'],
  ])('merges a command that ends %j as %s', (outcome, status) => {
    const { events } = run(item('started', command), item('completed', { ...command, ...outcome }));
    expect(events.filter(({ kind }) => kind === 'call')).toMatchObject([{ status, input: { command: 'ls -a' } }]);
  });

  it('shows the last state of a to-do list, which is no call in the totals', () => {
    const list = (completed: boolean): object => ({ type: 'todo_list', items: [{ text: 'x', completed }] });
    const { events, summary } = run(item('started', list(false)), item('updated', list(true)));
    expect(events.at(-1)?.input).toEqual({ plan: [{ step: 'x', status: 'completed' }] });
    expect(summary.toolCalls).toBe(0);
  });

  it("reads the first release's names, without a header", () => {
    const { events } = read(jsonLines([item('completed', { item_type: 'assistant_message', text: 'hi' }), end(1)]));
    expect(events.at(-1)).toMatchObject({ kind: 'text', text: 'hi' });
  });

  it.each([
    ['t', 8],
    ['other', 13],
  ])('counts a second run of thread %s', (id, outputTokens) => {
    const { summary, problems } = run(done, end(5), thread(id), done, end(8));
    expect(summary).toMatchObject({ toolCalls: 2, usage: { outputTokens } });
    expect(problems).toEqual([]);
  });

  it.each<[string, object[], string, string[]]>([
    ['an error that the turn survives', [{ type: 'error', message: 'reconnecting' }, end(1)], 'completed', []],
    ['an open command at the end', [item('started', command)], 'running', []],
    ['newer types', [{ type: 'later' }, item('completed', { type: 'later' })], 'running', []],
    [
      'a failed turn',
      [item('started', command), { type: 'turn.failed', error: { message: 'x' } }],
      'failed',
      ['provider-error'],
    ],
    [
      'a command that is passed over',
      [item('started', command), end(1), { type: 'turn.started' }],
      'running',
      ['unanswered-call'],
    ],
    ['an item with no id', [{ type: 'item.completed', item: command }], 'running', ['invalid-field']],
  ])('%s', (_, records, status, expected) => {
    const { summary, problems } = run(records);
    expect([summary.status, problems]).toEqual([status, expected]);
  });
});
