// What the kind of a record says that it is: `tool_end`, `OBSERVE`, `llm.response`, `message/user`.
import { snakeCase } from './fields';

export type Sense =
  | 'call'
  | 'arguments'
  | 'result'
  | 'reasoning'
  | 'prompt'
  | 'request'
  | 'answer'
  | 'start'
  | 'end'
  | 'error'
  | 'system';

const anyOf = (words: string): RegExp => new RegExp(`(?:^|_)(?:${words})(?:_|$)`);

const TOOL = anyOf('tools?|function|toolcall|mcp');
const ACTION = anyOf('actions?|act|call|invoke|exec|execute|command');
const MODEL = anyOf('llm|model|chat|completion|inference|generation|gpt');
const STARTED = anyOf('start|started|starting|begin|pre|before|request|requested|init|input');
const ENDED = anyOf(
  'results?|end|ended|outputs?|out|response|success|succeeded|ok|done|completed?|finish|finished|error|errored|fail|failed|failure|return|returned|post|after|observation',
);
const WHOLE_RUN = anyOf('run|session|agent|task|episode|trace|workflow|chain');
const PIECE = anyOf('delta|chunk|token|partial|stream|fragment');
/** Tools that are only listed or approved. */
const ABOUT_TOOLS = anyOf(
  'list|listed|available|registered|definitions?|schemas?|approval|permission|progress|loaded|selected|selection|decision',
);

const OTHERS: readonly (readonly [Sense, RegExp])[] = [
  ['result', anyOf('observations?|observe|obs')],
  ['reasoning', anyOf('think|thinking|thoughts?|reason|reasoning|reflection|reflect|plan')],
  ['system', anyOf('system|developer')],
  ['prompt', anyOf('user|human|prompt|question|query|goal|instruction')],
  ['error', anyOf('error|exception')],
  [
    'answer',
    anyOf(
      'assistant|ai|bot|answer|reply|response|final|(?:agent|text|content|message)_(?:message|text|output|delta|chunk)',
    ),
  ],
];

export function isPiece(kind: string): boolean {
  return PIECE.test(snakeCase(kind));
}

/** Only an agent's log has such a kind. */
export function isOfTools(kind: string): boolean {
  return /(?:^|_)(?:tools?|toolcall|function_call)(?:_|$)/.test(snakeCase(kind));
}

export function isOfModel(kind: string): boolean {
  return /(?:^|_)(?:llm|assistant|gpt|ai|agent|planner|model)(?:_|$)/.test(snakeCase(kind));
}

/** One record of such a kind stands for a whole exchange with the model. */
export function isModelCall(kind: string): boolean {
  return /^(?:llm|model)_call$/.test(snakeCase(kind));
}

export function senseOf(kind: string): Sense | null {
  const words = snakeCase(kind);
  if (TOOL.test(words)) {
    if (ABOUT_TOOLS.test(words)) return null;
    if (PIECE.test(words)) return ENDED.test(words) ? null : 'arguments';
    return ENDED.test(words) || /^(?:\w+_)?(?:tool|function)_?$/.test(words) ? 'result' : 'call';
  }
  const other = OTHERS.find(([, pattern]) => pattern.test(words))?.[0];
  if (MODEL.test(words) && other !== 'reasoning' && other !== 'error' && !/user|human/.test(words)) {
    return STARTED.test(words) || other === 'prompt' ? 'request' : 'answer';
  }
  if (other) return other;
  if (ACTION.test(words)) return ENDED.test(words) ? 'result' : 'call';
  if (/^(?:agent|text|token|delta|chunk|output)$/.test(words)) return 'answer';
  if (/^(?:start|begin|task|input)$/.test(words) || (WHOLE_RUN.test(words) && STARTED.test(words))) return 'start';
  return /^(?:done|end|finish|finished|completed?|summary|result)$/.test(words) ||
    (WHOLE_RUN.test(words) && (ENDED.test(words) || words.endsWith('summary')))
    ? 'end'
    : null;
}

/** `tool.search.start` as `tool.*.start`, where the kind holds the name of its tool. */
export function toolPattern(kind: string): string | null {
  const [, opening, ending = ''] =
    /^(tools?[.:/])[\w-]+?([.:/](?:start|begin|call|end|done|result|success|error|fail)\w*)?$/i.exec(kind) ?? [];
  const name = kind.slice(opening?.length, kind.length - ending.length);
  return opening && !STARTED.test(name) && !ENDED.test(name) && !ACTION.test(name) ? `${opening}*${ending}` : null;
}
