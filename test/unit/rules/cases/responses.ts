import {
  assistant,
  conversation,
  edited,
  frames,
  history,
  result,
  stream,
  streamedText,
  text,
  use,
  user,
} from '../../../support/runs';
import { jsonLines, sampleText } from '../../../support/traces';
import type { Cases } from './case';

const { start, open, words, json, close, error } = frames;
const halfACall = [open(0, use('c1', 'Bash', {})), json(0, '{"command": "ec')];
const unsigned = history(
  assistant({ type: 'thinking', thinking: 'Hm.', signature: '' }, use('c1')),
  user(result('c1')),
);
const reasoning = { type: 'reasoning', id: 'rs_1', summary: [] };
const items = (...input: object[]): object => ({
  model: 'synthetic',
  input: [{ role: 'user', content: 'Go.' }, ...input],
});
const script = (events: object[], invariants: object[] = []): object => ({
  model: 'synthetic',
  user_message: 'Go.',
  provider_script: [{ events }],
  invariants,
});

export const RESPONSE_CASES: Cases = {
  'fragments-mismatch': {
    fires: {
      'a changed fragment': { trace: edited('claux.json', ['"text": " will"', '"text": " may"']), on: '" may"' },
    },
    quiet: {
      'a summary': {
        trace: edited('claux.json', ['"text": " will"', '"text": " may"'], [/reasoning\.text/g, 'reasoning.summary']),
      },
    },
  },
  'stream-order': {
    fires: {
      'deltas for an unopened block, once': { trace: stream([words(3, 'a'), words(3, 'b'), close(3)]), on: '3' },
      'a delta for a closed block': { trace: stream([open(0), close(0), words(0, 'a')]), on: '0' },
      'a delta of the wrong kind': { trace: stream([open(0), json(0, '{}'), close(0)]), on: '"input_json_delta"' },
      'a start inside an open message': {
        trace: jsonLines([start, ...halfACall]) + streamedText('a'),
        on: '"message_start"',
      },
      'a fault in a script': { trace: script([start, words(3, 'a'), frames.stop]), on: '3', severity: 'info' },
    },
    quiet: {
      'interleaved blocks': { trace: stream([open(0), open(1), words(1, 'b'), words(0, 'a'), close(0), close(1)]) },
      'a retry after a logged error': {
        trace: jsonLines([start, error]) + streamedText('a'),
        config: { rules: { 'provider-error': 'off' } },
      },
    },
  },
  'stream-incomplete': {
    fires: {
      'a cut-off call, and not its arguments': {
        trace: jsonLines([start, ...halfACall]),
        on: '"message_start"',
      },
    },
    quiet: { 'a growing stream': { trace: jsonLines([start, ...halfACall]), growing: true } },
  },
  'provider-error': {
    fires: {
      'an error frame, and not the stream that it ends': {
        trace: jsonLines([start, ...halfACall, error]),
        on: '"Overloaded"',
      },
      'a failed run': {
        trace: edited('claux.json', ['"status": "completed",', '"status": "error", "message": "Rate limited",']),
        on: '"error"',
        says: 'Rate limited',
      },
    },
    quiet: { 'a tool that failed': { trace: conversation({ output: 'Exit code 1', isError: true }) } },
  },
  'output-truncated': {
    fires: {
      'the token limit, and not the call that it cuts': { trace: stream(halfACall, 'max_tokens'), on: '"max_tokens"' },
    },
    quiet: { 'a stop sequence': { trace: stream([open(0), close(0)], 'stop_sequence') } },
  },
  'missing-signature': {
    fires: { 'a blank signature': { trace: unsigned, on: '""' } },
    quiet: {
      "another provider's model": { trace: { ...unsigned, model: 'kimi-synthetic' } },
      'signed thinking with no text': {
        trace: history(assistant({ type: 'thinking', thinking: '', signature: 'c2ln' }, text('Yes.'))),
      },
    },
  },
  'orphan-reasoning': {
    fires: { 'a prompt follows it': { trace: items(reasoning, { role: 'user', content: 'Well?' }), on: '"rs_1"' } },
    quiet: {
      'its call follows it': {
        trace: items(reasoning, { type: 'function_call', id: 'fc_1', call_id: 'c1', name: 'bash', arguments: '{}' }),
      },
    },
  },
  'usage-mismatch': {
    fires: {
      'a total below its parts': {
        trace: edited('claux.json', ['"output_tokens": 123', '"output_tokens": 100']),
        on: '100',
        says: 'add up to 123',
      },
      'a total above its parts': {
        trace: edited('claux.json', ['"output_tokens": 123', '"output_tokens": 200']),
        on: '200',
        severity: 'warning',
      },
    },
    quiet: {
      rounding: { trace: edited('claux.json', ['0.010932', '0.0109320000001']) },
      'an ATIF total above the sum': { trace: edited('atif.json', [/"total_completion_tokens": /, '$&9']) },
    },
  },
  'declared-invariant': {
    fires: { 'a budget': { trace: conversation({}, {}), config: { invariants: [{ max_tool_calls: 1 }] }, on: '"c2"' } },
    quiet: {
      'a budget that is just met': { trace: conversation({}, {}), config: { invariants: [{ max_tool_calls: 2 }] } },
      'a case without a recorded run': { trace: sampleText('formats/conformance-case.json') },
    },
  },
  'invalid-invariant': {
    fires: {
      'a misspelt name in a case': {
        trace: edited('conformance-case.json', ['max_model_requests', 'max_model_request']),
        on: '"max_model_request"',
        says: '"max_model_requests"',
      },
      'a number in quotes in a case': {
        trace: edited('conformance-case.json', ['"max_model_requests": 3', '"max_model_requests": "3"']),
        on: '"3"',
      },
    },
    quiet: {
      'several claims in one entry': {
        trace: conversation({}),
        config: { invariants: [{ max_tool_calls: 2, max_model_requests: 2 }] },
      },
    },
  },
  'scripted-hazard': {
    fires: {
      'a response beyond the budget': {
        trace: script([start, frames.stop], [{ max_model_requests: 0 }]),
        on: '"message_start"',
      },
    },
    quiet: { 'a response within the budget': { trace: script([start, frames.stop], [{ max_model_requests: 1 }]) } },
  },
};
