import {
  assistant,
  batch,
  conversation,
  edited,
  entries,
  frames,
  history,
  result,
  session,
  stream,
  text,
  use,
  user,
} from '../../../support/runs';
import { jsonLines } from '../../../support/traces';
import type { Cases } from './case';

const { prompt, asks, answer, says } = entries;
const done = assistant(text('Finished.'));
const same = { input: { command: 'make' }, output: 'No rule to make target' };
const times = <T>(count: number, step: T): T[] => Array.from({ length: count }, () => step);
const chatCall = (id: string, args: string): object => ({
  role: 'assistant',
  tool_calls: [{ id, type: 'function', function: { name: 'bash', arguments: args } }],
});
const chatResult = (id: string): object => ({ role: 'tool', tool_call_id: id, content: 'done' });
const chat = (...messages: object[]): object => ({
  model: 'synthetic',
  messages: [{ role: 'user', content: 'Go.' }, ...messages],
});
const streamedCall = (json: string): string =>
  stream([frames.open(0, use('c1', 'Bash', {})), frames.json(0, json), frames.close(0)], 'tool_use');
const compaction = jsonLines([
  { type: 'compaction', id: 'k', parentId: 'e1', summary: 'So far.', firstKeptEntryId: 'k' },
]);

export const CALL_CASES: Cases = {
  'unanswered-call': {
    fires: {
      'the conversation goes on': { trace: history(assistant(use('c1')), user(text('Well?')), done), on: '"c1"' },
      'one of two parallel calls': {
        trace: history(assistant(use('c1'), use('c2')), user(result('c1')), done),
        on: '"c2"',
      },
      'a result that comes a turn late': {
        trace: history(assistant(use('c1')), user(text('Well?')), done, user(result('c1'))),
        on: '"c1"',
        says: 'only after',
      },
      'a dropped line, and not its missing parent': {
        trace: session(prompt, asks('c1'), answer('c1'), says).replace(/.*"toolResult".*\n/, ''),
        on: '"c1"',
      },
      'a compaction right after the call': {
        trace: session(prompt, asks('c1')) + compaction,
        on: '"c1"',
        severity: 'warning',
      },
    },
    quiet: {
      'the last turn': { trace: history(assistant(use('c1'))) },
      'a hosted tool': {
        trace: history(assistant({ ...use('s1'), type: 'server_tool_use' }), user(text('Go on.')), done),
        config: { rules: { 'broken-hosted-call': 'off' } },
      },
      'a call of an aborted response': { trace: session(prompt, asks('c1', 'aborted'), prompt, says) },
      'response streams': { trace: streamedCall('{}') + streamedCall('{}').replaceAll('c1', 'c2') },
    },
  },
  'orphan-result': {
    fires: {
      'no such call': { trace: history(done, user(result('c9'))), on: '"c9"' },
      'a changed id, and not its call': {
        trace: history(assistant(use('c1')), user(result('c9')), done),
        on: '"c9"',
        says: '"c1" is left without',
      },
      'a result before its call in a history': {
        trace: history(user(result('c1')), assistant(use('c1')), user(text('Well?')), done),
        on: '"c1"',
        says: 'before its call',
      },
      'a call that a compaction cut off': {
        trace:
          session(prompt, asks('c1')) +
          compaction +
          jsonLines([{ type: 'message', id: 'r', parentId: 'k', message: answer('c1') }]),
        on: '"c1"',
        says: 'compaction',
      },
    },
    quiet: {
      previous_response_id: {
        trace: {
          model: 'synthetic',
          previous_response_id: 'resp_1',
          input: [{ type: 'function_call_output', call_id: 'c1', output: 'done' }],
        },
      },
      'a log that writes a result before its call': { trace: session(prompt, answer('c1'), asks('c1'), says) },
      'an ATIF result without an id': { trace: edited('atif.json', [/"source_call_id": "[^"]*",/, '']) },
    },
  },
  'duplicate-call-id': {
    fires: {
      'while the first call is open': {
        trace: history(assistant(use('c1'), use('c1')), user(result('c1'), result('c1')), done),
        on: '"c1"',
      },
      "a call that took its sibling's id, and not its result": {
        trace: history(assistant(use('c1'), use('c1')), user(result('c1'), result('c2')), done),
        on: '"c1"',
      },
      'twice in an Anthropic history': {
        trace: history(assistant(use('c1')), user(result('c1')), assistant(use('c1')), user(result('c1'))),
        on: '"c1"',
      },
      'a response appended twice': {
        trace: chat(chatCall('c1', '{}'), chatCall('c1', '{}'), chatResult('c1')),
        on: '"c1"',
      },
    },
    quiet: {
      'reuse in a later turn of a chat': {
        trace: chat(chatCall('c1', '{}'), chatResult('c1'), chatCall('c1', '{}'), chatResult('c1')),
      },
    },
  },
  'duplicate-result': {
    fires: {
      'a second result': { trace: history(assistant(use('c1')), user(result('c1'), result('c1')), done), on: '"c1"' },
      "a result that took its sibling's id, and not its call": {
        trace: history(assistant(use('c1'), use('c2')), user(result('c1'), result('c1')), done),
        on: '"c1"',
        says: '"c2" gets none',
      },
    },
    quiet: { 'equal results of two calls': { trace: conversation(same, same) } },
  },
  'invalid-arguments': {
    fires: {
      'merged fragments': { trace: streamedCall('{"a": '), on: '"{\\"a\\": "' },
      'a whole string': { trace: chat(chatCall('c1', '{a}')), on: '"{a}"' },
    },
    quiet: {
      'empty arguments': { trace: chat(chatCall('c1', '')) },
      'a free-text tool': {
        trace: {
          model: 'synthetic',
          input: [{ type: 'custom_tool_call', call_id: 'c1', name: 'sql', input: '{select' }],
        },
      },
    },
  },
  'call-after-failed-response': {
    fires: {
      'a tool ran': {
        trace: session(prompt, asks('c1', 'error'), answer('c1'), says),
        config: { rules: { 'provider-error': 'off' } },
        on: '"c1"',
      },
    },
    quiet: {
      'a "not executed" result': {
        trace: session(prompt, asks('c1', 'error'), answer('c1', 'Not executed: the stream failed', true), says),
        config: { rules: { 'provider-error': 'off' } },
      },
      'no result': {
        trace: session(prompt, asks('c1', 'error'), prompt, says),
        config: { rules: { 'provider-error': 'off' } },
      },
    },
  },
  'record-mismatch': {
    fires: {
      'another output': {
        trace: edited('claux.json', ['"output": "src/tax.ts:1"', '"output": "nothing"']),
        on: '"nothing"',
      },
      'a missing entry': {
        trace: edited('claux.json', [/("tool_trace": \[)[^]*?"duration_ms": 21\s*\},/, '$1']),
        on: '"call_01"',
      },
    },
    quiet: {
      'a pending call': { trace: { ...batch(), messages: [{ role: 'user', content: 'Go.' }, assistant(use('c1'))] } },
    },
  },
  'repeated-call': {
    fires: {
      'four times': { trace: conversation(...times(4, same)), on: '"c4"' },
      'nine times, once': { trace: conversation(...times(9, same)), on: '"c4"', says: '9 times' },
      'whatever the order of the keys': {
        trace: conversation(...times(3, { input: { a: 1, b: 'x' } }), { input: { b: 'x', a: 1 } }),
        on: '"c4"',
      },
    },
    quiet: {
      'three times': { trace: conversation(...times(3, same)) },
      'another call between': { trace: conversation(same, same, {}, same, same) },
      'changing results': { trace: conversation(...['1', '2', '3', '4'].map((output) => ({ ...same, output }))) },
      'arguments that differ only where the fingerprint does not look': {
        trace: conversation(...['a', 'b', 'c', 'd'].map((key) => ({ input: { [key]: 1 } }))),
      },
      'a polling tool': { trace: conversation(...times(5, { ...same, name: 'BashOutput' })) },
      'a command that waits': { trace: conversation(...times(5, { input: { command: 'sleep 5 && cat status' } })) },
    },
  },
  'unsafe-overlap': {
    fires: {
      'a write during a read': { trace: batch([true, 100, 50], [false, 120, 50]), on: '120' },
      'reads during a write, once': { trace: batch([false, 100, 90], [true, 120, 10], [true, 140, 10]), on: '120' },
    },
    quiet: {
      'read-only calls': { trace: batch([true, 100, 50], [true, 100, 50]) },
      'whole-millisecond rounding': { trace: batch([false, 100, 51], [false, 150, 50]) },
      'a list that is not in order of start': { trace: batch([false, 200, 50], [true, 100, 50]) },
    },
  },
  'time-order': {
    fires: {
      'a negative duration': { trace: batch([true, 100, -5]), on: '-5' },
      'a call before the end of its round': { trace: batch([true, 40, 5]), on: '40' },
      'a call past the total': { trace: batch([true, 100, 5000]), on: '5000' },
      'overlapping rounds': {
        trace: edited('claux.json', ['"started_after_ms": 1524', '"started_after_ms": 1200']),
        on: '1200',
      },
      'a round that runs over all that follows, once': {
        trace: edited('claux.json', ['"duration_ms": 1500', '"duration_ms": 15000']),
        on: '15000',
      },
    },
    quiet: {
      'rounding and zero durations': { trace: batch([true, 99, 0]) },
      'a clock step in a log': {
        trace: edited('pi.jsonl', ['09:30:07.207Z', '09:29:00.000Z'], ['1773048607207', '1773048540000']),
      },
    },
  },
};
