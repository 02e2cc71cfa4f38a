import { isReport } from '../../analysis/prose';
import { isWait } from '../../analysis/time/waits';
import { editLines, patchLines } from '../../rendering/diff-lines';
import { formatDuration, plural } from '../../display/units';
import { BASIS_WORDS, CALL_STATUS_WORDS } from '../../display/words';
import { readBody } from '../../model/body';
import { prettyJson, readableOf } from '../../model/content';
import type { Call } from '../../model/events';
import type { CallStatus } from '../../model/values';
import { callLine } from '../../views/lines';
import { atLeast } from '../../views/words';
import { type ToolAction, readToolUse } from '../../analysis/tools';
import { isObject } from '../../source/node';
import type { Material } from '../material';
import { definitions, span } from './parts';
import { diff, escape, images, pre, prose } from './text';

/** Each outcome has its own shape, so colour is never the only sign. */
const SIGNS: Record<CallStatus, string> = {
  ok: '✓',
  error: '✕',
  denied: '⊘',
  pending: '◷',
  unanswered: '!',
  'not-run': '–',
  unknown: '○',
};
const TODO_SIGNS = { pending: '○', active: '▸', done: '✓' };

/** A call's closed line. */
export function callSummary({ trace, slowestToolMs }: Material, call: Call): string {
  const { name, headline, status, durationMs, basis, badge, subAgent } = callLine(trace, call);
  const word = CALL_STATUS_WORDS[status];
  const share = Math.min(100, Math.max(3, (100 * (durationMs ?? 0)) / (slowestToolMs || 1)));
  const time =
    durationMs === null
      ? ''
      : (isWait(call) ? span('tag', 'waited') : `<span class="bar"><i style="width:${share.toFixed(0)}%"></i></span>`) +
        `<span class="time" title="${BASIS_WORDS[basis ?? 'measured']}">${basis === 'elapsed' ? '≈ ' : ''}${escape(formatDuration(durationMs))}</span>`;
  return [
    `<span class="sign ${status}" role="img" aria-label="${word}" title="${word}">${SIGNS[status]}</span>`,
    span('name', name),
    `<span class="headline">${escape(headline)}</span>`,
    span('tag', call.abandoned && 'rewound'),
    span(
      'tag',
      subAgent &&
        `sub-agent · ${atLeast(subAgent.rolledUp.countsAreLowerBound, plural(subAgent.rolledUp.toolCalls, 'call'))}`,
    ),
    span('tag', badge),
    span(`outcome ${status}`, status !== 'ok' && word),
    time,
  ].join('');
}

function isRepeatedAsTask(prompt: string, { children }: Call): boolean {
  const first = children?.[0];
  return first?.kind === 'user' && readableOf(readBody(first.body)).text === prompt;
}

function actionHtml(action: ToolAction, call: Call): string | null {
  switch (action.kind) {
    case 'shell':
      return pre(action.command, action.language === 'bash' ? 'code command' : 'code');
    case 'edit':
      return (
        span('path', action.path) + action.edits.map(({ before, after }) => diff(editLines(before, after))).join('')
      );
    case 'patch':
      return span('path', action.path) + diff(patchLines(action.patch));
    case 'write':
      return span('path', action.path) + pre(action.content);
    case 'agent':
      return isRepeatedAsTask(action.prompt, call) ? '' : prose(action.prompt);
    case 'todo': {
      const items = action.items.map(
        ({ status, text }) =>
          `<li class="${status}"><span role="img" aria-label="${status}">${TODO_SIGNS[status]}</span> ${escape(text)}</li>`,
      );
      return `<ul class="todo">${items.join('')}</ul>`;
    }
    default:
      return null;
  }
}

export function argumentsHtml(call: Call): string {
  const { input, action, rest } = readToolUse(call);
  const card = actionHtml(action, call);
  if (card === null && !isObject(input)) return pre(readableOf(input).text);
  const listed = card === null && isObject(input) ? Object.entries(input) : rest;
  const rows = listed.map(
    ([name, value]) => [name, pre(typeof value === 'string' ? value : prettyJson(value), 'value')] as const,
  );
  return (card ?? '') + definitions(rows);
}

export function resultHtml(call: Call): string {
  if (!call.output) return '';
  const { text, images: urls } = readableOf(readBody(call.output));
  const label = text || urls.length > 0 ? 'Result' : 'The result is empty';
  return `<p class="label">${label}</p>${isReport(call, text) ? prose(text) : pre(text, 'code output')}${images(urls)}`;
}
