// How each provider's request spells what a repair adds.
import { isObject, stringAt, valueAt } from '../../source/node';
import { INTERRUPTED, type Mending, type OpenCall, type Role } from './mending';

const REQUEST = {
  historyKey: 'messages',
  messageAt: [],
  contentKeys: ['content'],
  textBlock: (text: string) => ({ type: 'text', text }),
  roleOf(message: unknown): Role {
    const role = valueAt(message, 'role');
    if (role === 'tool' || role === 'function') return 'result';
    return role === 'assistant' || role === 'model' ? 'model' : 'prompt';
  },
  resume: () => ({ advice: 'Send the copy in place of the request that was refused.', command: null }),
} satisfies Partial<Mending>;

/** These providers join the model's neighbouring messages into one. */
const JOINED = { responseOf: () => 'joined' };

function hasAny(...keys: string[]): (block: unknown) => boolean {
  return (block) => keys.some((key) => isObject(valueAt(block, key)));
}

export const anthropicMending = {
  ...REQUEST,
  ...JOINED,
  resultFor: ({ value, callId }: OpenCall) =>
    callId && valueAt(value, 'type') === 'tool_use'
      ? { type: 'tool_result', tool_use_id: callId, content: INTERRUPTED, is_error: true }
      : null,
  results: {
    isCall: (block) => valueAt(block, 'type') === 'tool_use',
    isResult: (block) => valueAt(block, 'type') === 'tool_result',
    messageOf: (content) => ({ role: 'user', content }),
  },
} satisfies Mending;

export const bedrockMending: Mending = {
  ...REQUEST,
  ...JOINED,
  textBlock: (text) => ({ text }),
  resultFor: ({ callId }) =>
    callId && { toolResult: { toolUseId: callId, content: [{ text: INTERRUPTED }], status: 'error' } },
  results: { ...anthropicMending.results, isCall: hasAny('toolUse'), isResult: hasAny('toolResult') },
};

export const geminiMending: Mending = {
  ...REQUEST,
  ...JOINED,
  historyKey: 'contents',
  contentKeys: ['parts'],
  textBlock: (text) => ({ text }),
  resultFor: ({ value, callId, name }) => ({
    [valueAt(value, 'function_call') ? 'function_response' : 'functionResponse']: {
      id: callId ?? undefined,
      name,
      response: { error: INTERRUPTED },
    },
  }),
  results: {
    isCall: hasAny('functionCall', 'function_call'),
    isResult: hasAny('functionResponse', 'function_response'),
    messageOf: (parts) => ({ role: 'user', parts }),
  },
};

export const chatMending: Mending = {
  ...REQUEST,
  contentKeys: ['content', 'tool_calls', 'function_call'],
  resultFor({ value, callId, name }) {
    if (callId) return { role: 'tool', tool_call_id: callId, content: INTERRUPTED };
    // Only the older `function_call` is answered by name.
    return valueAt(value, 'function') ? null : { role: 'function', name, content: INTERRUPTED };
  },
};

export const ollamaMending: Mending = {
  ...chatMending,
  resultFor: ({ callId, name }) => ({
    role: 'tool',
    tool_call_id: callId ?? undefined,
    tool_name: name,
    content: INTERRUPTED,
  }),
};

/** What a result of each kind of call holds besides its type and id. */
const OUTPUTS = new Map<unknown, [type: string, members: object]>([
  ['function_call', ['function_call_output', { output: INTERRUPTED }]],
  ['local_shell_call', ['function_call_output', { output: INTERRUPTED }]],
  ['custom_tool_call', ['custom_tool_call_output', { output: INTERRUPTED }]],
  ['apply_patch_call', ['apply_patch_call_output', { status: 'failed', output: INTERRUPTED }]],
]);

/** For an API whose history is a list of typed items. */
function itemRole(item: unknown): Role {
  const type = stringAt(item, 'type') ?? '';
  if (/_(?:call_output|search_output|result)$/.test(type)) return 'result';
  // Only calls count as the model's, as their results may stand ahead of whatever else it said.
  return type.endsWith('_call') ? 'model' : 'prompt';
}

export const responsesMending = {
  ...REQUEST,
  ...JOINED,
  historyKey: 'input',
  roleOf: itemRole,
  textBlock: (text: string) => ({ type: 'input_text', text }),
  resultFor({ value, callId }: OpenCall) {
    const output = OUTPUTS.get(valueAt(value, 'type'));
    return callId && output ? { type: output[0], call_id: callId, ...output[1] } : null;
  },
} satisfies Mending;

export const interactionsMending: Mending = {
  ...responsesMending,
  textBlock: REQUEST.textBlock,
  resultFor: ({ callId, name }) =>
    callId && { type: 'function_result', call_id: callId, name, result: INTERRUPTED, is_error: true },
};
