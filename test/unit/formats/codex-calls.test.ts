import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { toolUseOf } from '../../../src/core/analysis/tools';
import {
  answer,
  call,
  completed,
  count,
  event,
  idAt,
  item,
  type Line,
  message,
  meta,
  output,
  prompt,
  rollout,
} from '../../support/codex';
import { readRollout } from '../../support/read-rollout';
import { type Reading, readPath, scratchFolder, type Shown } from '../../support/traces';

const calls = ({ events }: Reading): Shown[] => events.filter(({ kind }) => kind === 'call');
const exited = (code: number, text = 'x'): string =>
  `Chunk ID: 1\nWall time: 0.2500 seconds\nProcess exited with code ${code}\nOutput:\n${text}`;

describe('outcomes', () => {
  it.each<[unknown, string, string, number]>([
    [JSON.stringify({ output: 'x', metadata: { exit_code: 2, duration_seconds: 0.3 } }), 'error', 'x', 300],
    ['Exit code: 0\nWall time: 1.5 seconds\nOutput:\nExit code: 1', 'ok', 'Exit code: 1', 1500],
    ['Exit code: 0\nWall time: 0 seconds\nOutput:\nx', 'ok', 'x', 1000],
    [exited(101), 'error', 'x', 250],
    [exited(0, 'rejected by user'), 'ok', 'rejected by user', 250],
    [`Command: sh -c 'echo\nOutput:\nExit code: 3'\n${exited(0)}`, 'ok', 'x', 250],
    [
      ['Script failed\nWall time 0.2 seconds\nOutput:\n', 'x'].map((text) => ({ type: 'input_text', text })),
      'error',
      'x',
      200,
    ],
    ['apply_patch verification failed: x', 'error', 'apply_patch verification failed: x', 1000],
    ['patch rejected by user', 'denied', 'patch rejected by user', 1000],
    ['aborted by user', 'error', 'aborted by user', 1000],
    [JSON.stringify({ wall_time_seconds: 0.25, exit_code: 3, output: 'x' }), 'error', 'x', 250],
    [JSON.stringify({ wall_time_seconds: 0.25, session_id: 7, output: 'x' }), 'unknown', 'x', 250],
    ['Wall time: 4.0 seconds\naborted by user', 'error', 'aborted by user', 1000],
    ['Plan updated', 'ok', 'Plan updated', 1000],
  ])('%j is %s', (value, status, text, durationMs) => {
    expect(calls(readRollout(call('a'), output('a', value)))).toMatchObject([{ status, text, durationMs }]);
  });

  const unstarted = (reason: string): string =>
    `exec_command failed: CreateProcess { message: "Rejected(\\"${reason}\\")" }`;
  it.each([
    [unstarted('`rm -r out` rejected: blocked by policy'), 'denied'],
    [unstarted('approval required by policy, but AskForApproval is set to Never'), 'denied'],
    [unstarted('This action was rejected due to unacceptable risk.'), 'denied'],
    ['`git push \\\n  --force` rejected: policy forbids commands starting with `git push`', 'denied'],
    ['Command blocked by PreToolUse hook: no deletes', 'denied'],
    [unstarted('Failed to create unified exec process: No such file'), 'error'],
    ['collab spawn failed: limit reached', 'error'],
    ['agent with id 7 not found', 'error'],
    ['request_user_input is unavailable in Default mode', 'error'],
    ['request_user_input was cancelled before receiving a response', 'error'],
    ['The log says: `push` rejected: blocked by policy', 'ok'],
  ])('the words %j are %s', (text, status) => {
    expect(calls(readRollout(call('a'), output('a', text)))).toMatchObject([{ status }]);
  });

  it('counts a question to the person, and their refusal, as waiting', () => {
    const asked = [call('a', 'request_user_input', { questions: [] }), output('a', '{"answers":{}}')];
    const { summary } = readRollout(asked, call('b'), output('b', 'exec command rejected by user'));
    expect(summary).toMatchObject({ waitingMs: 2000, toolMs: 0 });
  });

  it('tells a timeout from an exit code', () => {
    const { trace } = readRollout(call('a'), output('a', exited(124, 'command timed out after 9000 milliseconds')));
    expect(trace.calls).toMatchObject([{ status: 'error', extra: { badge: 'timed out' } }]);
  });

  it.each([
    [{ type: 'CommandExecution', status: 'declined' }, 'exec command rejected by user'],
    [
      { type: 'McpToolCall', status: 'failed', error: { message: 'user rejected MCP tool call' } },
      'Wall time: 0.0001 seconds\nOutput:\nuser rejected MCP tool call',
    ],
  ])("doesn't measure the time to a refusal as the tool's: %j", (report, text) => {
    const refused = completed({ ...report, id: 'a' }, { started_at_ms: 5, completed_at_ms: 45 });
    expect(readRollout(call('a'), refused, output('a', text)).trace.calls).toMatchObject([
      { status: 'denied', basis: 'elapsed', durationMs: 2000 },
    ]);
  });

  it("names a script's other tools, and shows what they gave", () => {
    const reading = readRollout(
      item({ type: 'custom_tool_call', call_id: 'a', name: 'exec', input: '' }),
      completed({ type: 'Extension', kind: 'clock.sleep', id: 'v' }),
      completed({ type: 'Extension', id: 'w', revisedPrompt: 'A loaf', result: 'AAAA', savedPath: 'loaf.png' }),
      completed({
        type: 'DynamicToolCall',
        id: 'x',
        tool: 'weigh',
        success: false,
        content_items: [{ text: 'No scale' }],
      }),
      completed({ type: 'CollabAgentToolCall', id: 'y', tool: 'wait', status: 'interrupted' }),
    );
    expect(
      calls(reading)
        .slice(1)
        .map(({ label, status, text }) => [label, status, text]),
    ).toEqual([
      ['clock.sleep', 'ok', ''],
      ['image_generation', 'ok', 'loaf.png'],
      ['weigh', 'error', 'No scale'],
      ['wait', 'error', ''],
    ]);
  });

  it("takes the end event's duration and verdict, before or after the result", () => {
    const end = event('mcp_tool_call_end', { call_id: 'a', result: { Err: 'x' }, duration: { secs: 2, nanos: 5e8 } });
    for (const tail of [
      [end, output('a')],
      [output('a'), end],
    ]) {
      expect(readRollout(call('a'), tail).trace.calls).toMatchObject([
        { status: 'error', durationMs: 2500, basis: 'measured' },
      ]);
    }
  });

  it('gives no elapsed time to items that were written after their tool ran', () => {
    expect(calls(readRollout(count(1, 1), call('a'), output('a')))).toMatchObject([{ durationMs: null }]);
  });

  it('settles a running process when a later poll reports its end', () => {
    const start = [call('a'), output('a', 'Wall time: 1.0 seconds\nProcess running with session ID 7\nOutput:\n')];
    expect(calls(readRollout(start))).toMatchObject([{ status: 'unknown' }]);
    const { trace } = readRollout(
      start,
      call('b', 'write_stdin', { session_id: 7, chars: '' }),
      output('b', exited(0)),
    );
    expect(trace.calls).toMatchObject([{ status: 'ok' }, { status: 'ok', extra: { headline: 'wait for ls' } }]);
  });

  it("nests a script's tools under it, and counts them as one call", () => {
    const reading = readRollout(
      item({ type: 'custom_tool_call', call_id: 'a', name: 'exec', input: 'await tools.exec_command({cmd: "make"})' }),
      completed({ type: 'CommandExecution', id: 'x', command: ['make'], exit_code: 2, aggregated_output: 'no rule' }),
      completed(
        { type: 'FileChange', id: 'y', changes: { 'a.txt': { type: 'add', content: 'hi\n' } } },
        { started_at_ms: 5, completed_at_ms: 45 },
      ),
      output('a', 'Script completed\nWall time 1.0 seconds\nOutput:\n'),
      output('a', 'a notice'),
    );
    expect(calls(reading)).toMatchObject([
      { depth: 0, status: 'error' },
      { depth: 1, status: 'error', text: 'no rule' },
      { depth: 1, status: 'ok', durationMs: 40, input: '*** Begin Patch\n*** Add File: a.txt\n+hi\n*** End Patch' },
    ]);
    expect(reading.summary).toMatchObject({ toolCalls: 1, failedCalls: 1 });
    expect(reading.problems).toEqual([]);
  });

  it('sees that a spawn answered with prose was turned down', () => {
    expect(calls(readRollout(call('a', 'spawn_agent'), output('a', 'Too many agents.')))).toMatchObject([
      { status: 'error' },
    ]);
  });
});

describe('a patch sent through the shell', () => {
  const heredoc = "apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: a\n*** End Patch\nEOF\n";

  it.each([
    [heredoc, 'patch'],
    [`${heredoc}rm b`, 'shell'],
    [`${heredoc}rm b\n${heredoc}`, 'shell'],
  ])('%j gets a %s card', (script, kind) => {
    expect(toolUseOf('shell', { command: ['bash', '-lc', script] }).action.kind).toBe(kind);
  });
});

describe('sub-agents', () => {
  const child = idAt(5000);
  const childName = `rollout-2026-03-02T09-00-05-${child}.jsonl`;
  const byOutput = (id: string): Line[] => [output('a', JSON.stringify({ agent_id: id, nickname: 'Scout' }))];

  function readFamily(childPath: string, naming: Line[], ...later: Line[]): Reading {
    const home = scratchFolder();
    const write = (path: string, text: string): string => {
      mkdirSync(dirname(join(home, path)), { recursive: true });
      writeFileSync(join(home, path), text);
      return join(home, path);
    };
    write(childPath, rollout(meta({ id: child }), prompt('task'), answer('found'), count(7, 7), later));
    return readPath(
      write('sessions/2026/02/20/parent.jsonl', rollout(meta(), call('a', 'spawn_agent'), count(1, 1), naming)),
    );
  }

  it.each<[string, string, Line[]]>([
    ['beside the log', `sessions/2026/02/20/${childName}`, byOutput(child)],
    ['renamed beside the log', 'sessions/2026/02/20/child.jsonl', byOutput(child)],
    ['under its own local date', `sessions/2026/03/01/${childName}`, byOutput(child)],
    ['archived', `archived_sessions/${childName}`, byOutput(child)],
    [
      'named by an event',
      `sessions/2026/03/02/${childName}`,
      [event('collab_agent_spawn_end', { call_id: 'a', new_thread_id: child }), ...byOutput(child)],
    ],
    [
      'named by an item',
      `sessions/2026/03/02/${childName}`,
      [completed({ type: 'SubAgentActivity', id: 'a', agent_thread_id: child }), output('a', '{}')],
    ],
  ])('nests and rolls up a child %s', (_, path, naming) => {
    const reading = readFamily(path, naming);
    expect(reading.events.filter(({ kind }) => kind === 'text')).toMatchObject([{ text: 'found', depth: 1 }]);
    expect(reading.summary.usage.outputTokens).toBe(8);
  });

  it('says on the call that a child is missing, and raises nothing', () => {
    const { trace, problems } = readFamily(`elsewhere/${childName}`, byOutput(child));
    expect(trace.calls[0]?.extra?.logIsMissing).toBe(true);
    expect(problems).toEqual([]);
  });

  it('shows a child at work before the spawn has its result', () => {
    const named = [event('collab_agent_spawn_end', { call_id: 'a', new_thread_id: child })];
    const { events, trace } = readFamily(`sessions/2026/02/20/${childName}`, named, call('c'));
    expect(events.filter(({ kind }) => kind === 'call').map(({ depth, status }) => [depth, status])).toEqual([
      [0, 'pending'],
      [1, 'pending'],
    ]);
    expect(trace.main.subAgents[0]?.status).toBe('running');
  });

  const notice = (status: unknown): Line =>
    message('user', `<subagent_notification>${JSON.stringify({ agent_path: child, status })}</subagent_notification>`);
  const tool = (name: string, answered: object): Line[] => [
    call('b', name, { target: child }),
    output('b', JSON.stringify(answered)),
  ];
  const activity = (kind: string): Line =>
    completed({ type: 'SubAgentActivity', id: 'a', kind, agent_thread_id: child, agent_path: '/root/scout' });
  const finalAnswer = (text: string): Line =>
    item({
      type: 'agent_message',
      author: '/root/scout',
      content: [{ text: `Message Type: FINAL_ANSWER\nTask name: /root\nSender: /root/scout\nPayload:\n${text}` }],
    });
  const [stopped, failed, fine] = [
    ['error', 'sub-agent stopped'],
    ['error', 'sub-agent failed'],
    ['ok', undefined],
  ];

  it.each<[string, Line[], unknown[]]>([
    ['closed at work', tool('close_agent', { previous_status: 'running' }), stopped],
    [
      'closed after its answer',
      [...tool('close_agent', { previous_status: { completed: 'x' } }), notice('shutdown')],
      fine,
    ],
    ['shut down', [notice('shutdown')], stopped],
    ['reported as failed', [notice({ errored: 'Quota' }), notice('shutdown')], failed],
    ['found failed by a wait', tool('wait_agent', { status: { [child]: { errored: 'Quota' } } }), failed],
    ['still at work after a wait', tool('wait_agent', { status: { [child]: 'running' }, timed_out: true }), fine],
    ['interrupted', [activity('interrupted')], stopped],
    ['interrupted, then done', [activity('interrupted'), activity('completed')], fine],
    ['answering with an error', [finalAnswer('Agent errored: Quota')], failed],
  ])('gives the spawn the outcome of an agent that was %s', (_, later, outcome) => {
    const [spawn] = readRollout(call('a', 'spawn_agent'), activity('started'), output('a', '{}'), later).trace.calls;
    expect([spawn?.status, spawn?.extra?.badge]).toEqual(outcome);
  });

  it.each<[Line[], unknown[]]>([
    [[event('turn_aborted', { reason: 'interrupted' })], stopped],
    [[event('task_complete', { error: { message: 'Quota' } })], failed],
    [[event('turn_aborted', { reason: 'interrupted' }), event('task_started')], fine],
  ])("takes the outcome from the child's own log: %j", (later, outcome) => {
    const [spawn] = readFamily(`sessions/2026/02/20/${childName}`, byOutput(child), ...later).trace.calls;
    expect([spawn?.status, spawn?.extra?.badge]).toEqual(outcome);
  });

  it('follows nothing but a thread id', () => {
    expect(readFamily('sessions/2026/02/child.jsonl', byOutput('../child.jsonl')).trace.links).toEqual([]);
  });
});
