import { assistant, type Fields, log, result, text, use, user } from '../../../support/claude-records';
import { answer, count, event, meta, prompt, rollout } from '../../../support/codex';
import { codexTurn } from '../../../support/refusals';
import { conversation, type Step, streamedText } from '../../../support/histories';
import type { Cases } from './case';

const go = user('Go.');
const INVOKE = '<invoke name="Bash">\n<parameter name="command">ls</parameter>\n</invoke>';
const HERMES = '<tool_call>{"name": "ls"}</tool_call>';
const says = (words: string): string => log([go, assistant('m1', text(words))]);
const chatResponse = (finish: string, content: string): object => ({
  object: 'chat.completion',
  choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: finish }],
});

const laps = (times: number, steps: (lap: number) => Step[]): Step[] =>
  Array.from({ length: times }, (_, lap) => steps(lap)).flat();
const [edit, test] = [
  { name: 'Edit', input: { to: 'a' } },
  { name: 'Bash', input: { command: 'npm test' } },
];
const round = (id: string, name = 'Bash'): Fields[] => [
  assistant(`m-${id}`, use(id, name, { path: name })),
  result(id),
];

/** A compaction after each stretch of that many rounds. */
function compacting(trigger: string, ...stretches: number[]): string {
  const records = stretches.flatMap((rounds, stretch) => [
    ...Array.from({ length: rounds }, (_, index) => round(`c${stretch}-${index}`, `Tool${stretch}${index}`)).flat(),
    { type: 'system', subtype: 'compact_boundary', compactMetadata: { trigger } },
  ]);
  return log([go, ...records]);
}

/** The limit itself is another rule's finding. */
const config = { rules: { 'output-truncated': 'off' } };
const cutOff = (...records: Fields[]): string =>
  log([
    go,
    assistant('m1', use('c1'), { stop_reason: null }),
    assistant('m1', use('c2'), { stop_reason: 'max_tokens' }),
    ...records,
  ]);

export const ENDING_CASES: Cases = {
  'call-as-text': {
    fires: {
      "a call in Claude's syntax": { trace: says(`Now.\n${INVOKE}\n`), on: JSON.stringify(`Now.\n${INVOKE}\n`) },
      'a call that the server did not parse': { trace: chatResponse('stop', HERMES), on: JSON.stringify(HERMES) },
      'a streamed call': { trace: streamedText('<function=ls>', '</function>'), on: '"</function>"' },
    },
    quiet: {
      'a code fence': { trace: says(`\`\`\`xml\n${INVOKE}\n\`\`\``) },
      'a fence that is never closed': { trace: says(`\`\`\`xml\n${INVOKE}`) },
      'a code span': { trace: says('It opens with `<invoke name="x">` and ends in </invoke>') },
      'a response that also calls': {
        trace: log([go, assistant('m1', text(INVOKE)), assistant('m1', use('c1')), result('c1')]),
      },
      'a harness that asks for calls as text': {
        trace: [
          { role: 'system', content: `Call tools so: ${HERMES}` },
          { role: 'user', content: 'Go.' },
          { role: 'assistant', content: HERMES },
        ],
      },
      'a harness that answers them': {
        trace: log([go, assistant('m1', text(HERMES)), user('<tool_response>a.ts</tool_response>')]),
      },
    },
  },
  'response-stopped': {
    fires: {
      'a content filter': { trace: chatResponse('content_filter', ''), on: '"content_filter"', says: 'content filter' },
      'a refusal': { trace: log([go, assistant('m1', text('Well'), { stop_reason: 'refusal' })]), on: '"refusal"' },
    },
    quiet: { 'a refusal in prose': { trace: chatResponse('stop', "I can't help with that.") } },
  },
  'truncated-call-ran': {
    fires: {
      'the last call': {
        trace: cutOff(result('c1'), result('c2')),
        config,
        on: '{"type":"tool_result","tool_use_id":"c2","content":"done"}',
      },
    },
    quiet: {
      'an earlier call, and a "not executed" result': {
        trace: cutOff(result('c1'), result('c2', {}, { content: 'The call was not executed.' })),
        config,
      },
    },
  },
  'silent-turn': {
    fires: {
      'a turn with nothing in it': { trace: rollout(meta(), codexTurn('Go.')), on: '"task_complete"' },
      'a turn that only repeats the last count': {
        trace: rollout(meta(), codexTurn('Go.', answer('Done.'), count(5, 5)), codexTurn('More.', count(5, 5))),
        on: '"task_complete"',
      },
    },
    quiet: {
      'new tokens': { trace: rollout(meta(), codexTurn('Go.', count(5, 5))) },
      'an abort': {
        trace: rollout(meta(), event('task_started'), prompt('Go.'), event('turn_aborted', { reason: 'interrupted' })),
      },
      'a compaction': {
        trace: rollout(
          meta(),
          event('task_started'),
          { type: 'compacted', payload: { message: 'So far.' } },
          event('task_complete'),
        ),
      },
    },
  },
  'compaction-thrash': {
    fires: {
      'four close compactions, once': {
        trace: compacting('auto', 5, 3, 3, 1),
        on: '"compact_boundary"',
        says: '4 times',
      },
    },
    quiet: {
      'four rounds in between': { trace: compacting('auto', 1, 1, 4, 1) },
      'manual ones': { trace: compacting('manual', 1, 1, 1) },
    },
  },
  'call-cycle': {
    fires: {
      'two calls, five times': {
        trace: conversation(...laps(5, () => [edit, test])),
        on: '"c7"',
        says: 'Edit → Bash go round 5 times',
      },
      'four calls, four times': {
        trace: conversation(...laps(4, () => [edit, test, { ...edit, input: { to: 'b' } }, test])),
        on: '"c13"',
      },
      'after results that changed': {
        trace: conversation(...laps(9, (lap) => [edit, { ...test, output: `${Math.min(lap, 5)} failed` }])),
        on: '"c17"',
        says: 'go round 4 times',
      },
      'two calls whose results take turns': {
        trace: conversation(...laps(8, (lap) => [edit, { ...test, output: `${lap % 2} failed` }])),
        on: '"c13"',
        says: 'Edit → Bash → Edit → Bash go round 4 times',
      },
    },
    quiet: {
      'three times': { trace: conversation(...laps(3, () => [edit, test])) },
      'changing results': { trace: conversation(...laps(4, (lap) => [edit, { ...test, output: `${lap} failed` }])) },
      polling: { trace: conversation(...laps(4, () => [{ name: 'Bash', input: { command: 'sleep 5' } }, test])) },
      'a prompt in between': {
        trace: log([0, 1, 2, 3].flatMap((lap) => [go, ...round(`a${lap}`, 'Edit'), ...round(`b${lap}`)])),
      },
    },
  },
};
