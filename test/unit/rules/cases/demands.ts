import * as code from '../../../support/claude-records';
import { answer, call, item, output } from '../../../support/codex';
import {
  base64,
  image,
  piAnswer,
  piSession,
  png,
  refusedRequest,
  stuck,
  stuckRollout,
} from '../../../support/refusals';
import { assistant, history, result, text, use, user } from '../../../support/histories';
import type { Cases } from './case';

const go = code.user('Go.');
const done = code.assistant('done', code.text('Done.'));
const SVG = base64('<svg xmlns="http://www.w3.org/2000/svg"/>');
const mark = { cache_control: { type: 'ephemeral' } };
const longMark = { cache_control: { type: 'ephemeral', ttl: '1h' } };
const marked = (count: number): object[] => Array.from({ length: count }, () => ({ ...text('A.'), ...mark }));
const thinking = { type: 'thinking', thinking: 'Hm.', signature: 'c2ln' };
const search = { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: {} };
const found = { type: 'web_search_tool_result', tool_use_id: 'srvtoolu_1', content: [] };
const command = { type: 'system', subtype: 'local_command', content: '<command-name>/usage</command-name>' };
const late = (type: string): object => ({
  ...history(assistant(use('c1'), thinking), user(result('c1'))),
  thinking: { type },
});

const chatCall = (id: string, more: object = {}, name = 'ls'): object => ({
  id,
  type: 'function',
  function: { name, arguments: '{}' },
  ...more,
});
const step = (calls: object[], more: object = {}): object[] => [
  { role: 'assistant', content: null, tool_calls: calls, ...more },
  ...calls.map((one) => ({ role: 'tool', tool_call_id: (one as { id: string }).id, content: 'ok' })),
];
const chat = (model: string, messages: object[], more: object = {}): object => ({
  model,
  messages: [{ role: 'user', content: 'Go.' }, ...messages],
  ...more,
});
const responses = (model: string, id: string): object => ({
  model,
  input: [
    { role: 'user', content: 'Go.' },
    { type: 'function_call', call_id: id, name: 'ls', arguments: '{}' },
    { type: 'function_call_output', call_id: id, output: 'ok' },
  ],
});
const signed = { extra_content: { google: { thought_signature: 'c2ln' } } };
const gemini = (part: object): object => ({
  model: 'models/gemini-3-pro',
  contents: [
    { role: 'user', parts: [{ text: 'Go.' }] },
    { role: 'model', parts: [{ functionCall: { name: 'ls', args: {} }, ...part }] },
    { role: 'user', parts: [{ functionResponse: { name: 'ls', response: {} } }] },
  ],
});
const bedrock = (...content: object[]): object => ({
  modelId: 'us.anthropic.claude-a',
  inferenceConfig: { maxTokens: 9 },
  messages: [
    { role: 'user', content },
    { role: 'assistant', content: [{ toolUse: { toolUseId: 'c1', name: 'ls', input: {} } }] },
    { role: 'user', content: [{ toolResult: { toolUseId: 'c1', content: [{ text: '' }] } }] },
  ],
});
const read = (...content: object[]): code.Fields[] => [
  go,
  code.assistant('m1', code.use('c1')),
  code.result('c1', {}, { content }),
];
const [ID_41, ID_65] = ['c'.repeat(41), 'c'.repeat(65)];
const reasoning = (more: object): ReturnType<typeof item> => item({ type: 'reasoning', summary: [], ...more });

export const DEMAND_CASES: Cases = {
  'empty-content': {
    fires: {
      'an empty caption': {
        trace: stuck('messages: text content blocks must be non-empty', code.user([image(png(9)), text('')]), done),
        on: '""',
        says: 'Claude refuses',
      },
      "an empty block of the model's, in Bedrock's words": {
        trace: stuck(
          'The text field in the ContentBlock object at messages.1.content.0 is blank.',
          go,
          code.assistant('m1', code.text('')),
          code.assistant('m1', code.text('Done.')),
        ),
        on: '""',
      },
      'a prompt of whitespace': {
        trace: stuck('text content blocks must contain non-whitespace text', go, done, code.user(' \n')),
        on: '" \\n"',
      },
      'an empty prompt': {
        trace: stuck('messages.2: user messages must have non-empty content', go, done, code.user([])),
        on: '[]',
      },
      'an error with no text': {
        trace: stuck(
          'messages.2.content.0.tool_result: content cannot be empty if `is_error` is true',
          go,
          code.assistant('m1', code.use('c1')),
          code.result('c1', {}, { content: '', is_error: true }),
        ),
        on: '""',
      },
      'thinking with no text': {
        trace: stuck(
          'messages.1.content.0.thinking: each thinking block must contain thinking',
          go,
          code.assistant('m1', { ...thinking, thinking: '' }),
          code.assistant('m1', code.text('Done.')),
        ),
        on: '""',
      },
      'a result that is null': {
        trace: refusedRequest(
          "Invalid value for 'content': expected a string, got null.",
          chat('gpt-5', [
            { role: 'assistant', content: null, tool_calls: [chatCall('c1')] },
            { role: 'tool', tool_call_id: 'c1', content: null },
          ]),
          'chat/completions',
        ),
        on: 'null',
      },
      'a response of nothing but reasoning, in a chat': {
        trace: piSession(
          piAnswer([{ type: 'thinking', thinking: 'Hm.' }], { model: 'deepseek-v4' }),
          { role: 'user', content: 'Go on.' },
          piAnswer([], {
            model: 'deepseek-v4',
            stopReason: 'error',
            errorMessage: '400 Invalid assistant message: content or tool_calls must be set',
          }),
        ),
        on: '[{"type":"thinking","thinking":"Hm."}]',
      },
      'whitespace in a request': {
        trace: history(assistant(text('A.')), user(text(' '))),
        on: '" "',
        severity: 'warning',
      },
      'an empty prompt in a request': {
        trace: history(assistant(use('c1')), user(result('c1')), assistant(text('A.')), { role: 'user', content: '' }),
        on: '""',
        severity: 'warning',
      },
      'an empty text for Bedrock': { trace: bedrock({ text: 'Go.' }, { text: '' }), on: '""', severity: 'warning' },
    },
    quiet: {
      'a log with no refusal': { trace: code.log([code.user([image(png(9)), text('')]), done]) },
      'whitespace beside a call or words': {
        trace: history(assistant(text('\n\n'), use('c1')), user(result('c1'), text(' '), text('Go.'))),
      },
      'an empty result': { trace: history(assistant(use('c1')), user(result('c1', ''))) },
      'an empty result for Bedrock': { trace: bedrock({ text: 'Go.' }) },
      'empty assistant content': { trace: history(assistant(), user(text('Go.'))) },
      "another provider's model": { trace: { ...history(assistant(text('A.')), user(text(' '))), model: 'glm-5' } },
    },
  },
  'refused-attachment': {
    fires: {
      'an SVG as a PNG in a result': {
        trace: stuck('Could not process image', ...read(image(SVG))),
        on: '"image/png"',
        says: 'image/svg+xml',
      },
      'an image with no data': { trace: stuck('image cannot be empty', ...read(image(''))), on: '"image/png"' },
      'a side above the limit for many images': {
        trace: stuck(
          'An image in the conversation exceeds the dimension limit for many-image requests (2000px).',
          ...read(image(png(2000)), image(png(2162))),
        ),
        on: '"image/png"',
        says: '2,162 px',
      },
      'too many bytes': {
        trace: stuck('image exceeds 1 MB maximum: 1400000 bytes > 1048576 bytes', ...read(image(png(9, 2 ** 20)))),
        on: '"image/png"',
        says: 'limit of 1 MB',
      },
      'a long PDF': {
        trace: stuck(
          'A maximum of 100 PDF pages may be provided.',
          ...read(image(base64('%PDF-1.7'), 'application/pdf')),
        ),
        on: '"application/pdf"',
      },
      "an image in pi's shape": {
        trace: piSession(
          { role: 'user', content: [{ type: 'image', mimeType: 'image/jpeg', data: png(9) }] },
          piAnswer([], {
            stopReason: 'error',
            errorMessage: '400 Image does not match the provided media type image/jpeg',
          }),
        ),
        on: '"image/jpeg"',
      },
      'an image for a model that takes only text': {
        trace: stuck('No endpoints found that support image input', ...read(image(png(9)), image(png(9)))),
        on: '"image/png"',
        says: 'so the provider refuses',
      },
      'an image in an error result': {
        trace: stuck(
          'messages.2.content.0.tool_result: all content must be type `text` if `is_error` is true',
          go,
          code.assistant('m1', code.use('c1')),
          code.result('c1', {}, { content: [image(png(9))], is_error: true }),
        ),
        on: '"image/png"',
      },
      'too many images': {
        trace: stuck(
          'Too much media: 0 document pages + 3 images > 2',
          ...read(...[1, 2, 3].map((side) => image(png(side)))),
        ),
        on: '"image/png"',
        says: 'oldest of 3',
      },
      'images that are too large together': {
        trace: stuck(
          'Request too large (max 1MB). Try with a smaller file.',
          ...read(image(png(9, 300_000)), image(png(9, 400_000))),
        ),
        on: '"image/png"',
        says: 'this is the largest',
      },
      'a wide image in a request': { trace: history(user(image(png(8001)))), on: '"image/png"', severity: 'warning' },
      'a data URL of another type': {
        trace: chat('gpt-5', [
          ...step([chatCall('c1')]),
          { role: 'user', content: [{ type: 'image_url', image_url: { url: `data:image/png;base64,${SVG}` } }] },
        ]),
        on: `"data:image/png;base64,${SVG}"`,
        severity: 'warning',
      },
    },
    quiet: {
      'a side at the limit': { trace: history(user(image(png(8000)))) },
      'a wide image for another provider': { trace: { ...history(user(image(png(8001)))), model: 'kimi-k2' } },
      'redacted data': { trace: history(user(image('<redacted>'), image('REDACTED'), image(png(9).slice(0, 12)))) },
      'a URL and a file id': {
        trace: history(
          user({ type: 'image', source: { type: 'url', url: 'https://example.com/a.svg' } }),
          user({ type: 'image', source: { type: 'file', file_id: 'file_1' } }),
        ),
      },
    },
  },
  'excess-cache-marks': {
    fires: {
      'a fifth mark, across tools, system and messages': {
        trace: { ...history(user(...marked(2))), system: marked(2), tools: [{ name: 'ls', ...mark }] },
        on: '"cache_control"',
        severity: 'warning',
      },
      'a one-hour mark after a five-minute one': {
        trace: { ...history(user({ ...text('A.'), ...longMark })), system: marked(1) },
        on: '"1h"',
        severity: 'warning',
      },
    },
    quiet: {
      'a one-hour mark before a five-minute one': {
        trace: { ...history(user(...marked(1))), system: [{ ...text('A.'), ...longMark }] },
      },
      'a property and an argument of that name': {
        trace: {
          ...history(user(...marked(4)), assistant(use('c1', 'ls', mark)), user(result('c1'))),
          tools: [{ name: 'ls', input_schema: { properties: mark } }],
        },
      },
    },
  },
  'refused-call-id': {
    fires: {
      "Kimi's id, sent to Claude": {
        trace: stuck(
          "messages.1.content.0.tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'",
          go,
          code.assistant('m1', code.use('functions.Bash:0'), { model: 'kimi-k2' }),
          code.result('functions.Bash:0'),
        ),
        on: '"functions.Bash:0"',
      },
      'a long id in a rollout': {
        trace: stuckRollout(
          "Invalid 'input[1].call_id': string too long. Expected a string with maximum length 64, but got a string with length 65 instead.",
          call(ID_65),
          output(ID_65),
        ),
        on: `"${ID_65}"`,
      },
      '41 characters in Chat': { trace: chat('gpt-5', step([chatCall(ID_41)])), on: `"${ID_41}"`, severity: 'warning' },
      '65 characters in Responses': { trace: responses('gpt-5', ID_65), on: `"${ID_65}"`, severity: 'warning' },
    },
    quiet: {
      '41 characters in Responses': { trace: responses('gpt-5', ID_41) },
      'other providers': { trace: chat('kimi-k2', step([chatCall(`functions.ls:${ID_65}`)])) },
      "pi's joined ids": {
        trace: piSession(
          piAnswer([{ type: 'toolCall', id: `call_1|fc_${ID_65}`, name: 'ls', arguments: {} }], { model: 'gpt-5' }),
          { role: 'toolResult', toolCallId: `call_1|fc_${ID_65}`, content: [] },
        ),
      },
    },
  },
  'refused-tool-name': {
    fires: {
      'a call with no name': {
        trace: stuckRollout("Invalid 'input[1].name': empty string.", call('c1', ''), output('c1')),
        on: '""',
      },
      'a name that holds its arguments': {
        trace: stuck(
          'messages.1.content.0.tool_use.name: String should have at most 64 characters',
          go,
          code.assistant('m1', code.use('c1', ID_65)),
          code.result('c1'),
        ),
        on: `"${ID_65}"`,
      },
      'a name with a space': {
        trace: stuckRollout(
          "Invalid 'input[1].name': string does not match pattern. Expected a string that matches the pattern '^[a-zA-Z0-9_-]+$'.",
          call('c1', 'git diff'),
          output('c1'),
        ),
        on: '"git diff"',
      },
      'a reference to a tool that is gone': {
        trace: stuck(
          "Tool reference 'Sync' not found in available tools",
          ...read({ type: 'tool_reference', tool_name: 'Read' }, { type: 'tool_reference', tool_name: 'Sync' }),
        ),
        on: '"Sync"',
      },
      'no name in a request': { trace: chat('gpt-5', step([chatCall('c1', {}, '')])), on: '""', severity: 'warning' },
      'a tool that is declared twice': {
        trace: { ...history(), tools: [{ name: 'ls' }, { name: 'ls' }] },
        on: '"ls"',
        severity: 'warning',
      },
    },
    quiet: {
      'continuation chunks': {
        trace: [chatCall('c1', { index: 0 }), { index: 0, function: { name: '', arguments: '' } }].map(
          (one, index) => ({
            object: 'chat.completion.chunk',
            model: 'gpt-5',
            choices: [{ index: 0, delta: { tool_calls: [one] }, finish_reason: index ? 'tool_calls' : null }],
          }),
        ),
      },
    },
  },
  'broken-hosted-call': {
    fires: {
      'a command between a call and its result': {
        trace: stuck(
          'messages.3.content.0: unexpected `tool_use_id` found in `web_search_tool_result` blocks: srvtoolu_1.',
          go,
          code.assistant('m1', search),
          command,
          code.assistant('m1', found),
        ),
        on: '"local_command"',
      },
      'a prompt between them': {
        trace: history(assistant(search), { role: 'user', content: 'Wait.' }, assistant(found)),
        on: '"Wait."',
        severity: 'warning',
      },
      'no result before the next prompt': {
        trace: history(assistant(search), user(text('Stop.'))),
        on: '"srvtoolu_1"',
        severity: 'warning',
      },
    },
    quiet: {
      'a paused turn': { trace: history(assistant(search)) },
      'a pair in two messages': { trace: history(assistant(search), assistant(found), user(text('Go on.'))) },
      "the client's results in between": {
        trace: history(assistant(search, use('c1')), user(result('c1')), assistant(found), user(text('Go on.'))),
      },
    },
  },
  'misplaced-thinking': {
    fires: {
      'a call before the thinking': { trace: late('enabled'), on: '"thinking"', severity: 'warning' },
      'a response that ends in thinking': {
        trace: stuck(
          'messages.1: The final block in an assistant message cannot be `thinking`.',
          go,
          code.assistant('m1', code.text('Well.')),
          code.assistant('m1', thinking),
          go,
        ),
        on: '"thinking"',
      },
      'thinking in the last response, with thinking off': {
        trace: refusedRequest(
          'When thinking is disabled, an `assistant` message in the final position cannot contain `thinking`.',
          history(assistant(thinking, text('Well.'))),
        ),
        on: '"thinking"',
      },
      'words before the thinking, but not a blank': {
        trace: stuck(
          'messages.3.content.0.type: Expected `thinking` or `redacted_thinking`, but found `text`.',
          go,
          code.assistant('m1', code.text('\n\n')),
          code.assistant('m1', thinking),
          code.assistant('m1', code.text('Done.')),
          go,
          code.assistant('m2', code.text('Well.')),
          code.assistant('m2', { type: 'redacted_thinking', data: 'c2ln' }),
        ),
        on: '"redacted_thinking"',
      },
    },
    quiet: {
      'adaptive thinking': { trace: late('adaptive') },
      'a response without thinking': {
        trace: { ...history(assistant(use('c1')), user(result('c1'))), thinking: { type: 'enabled' } },
      },
    },
  },
  'missing-reasoning': {
    fires: {
      'an unsigned first call': {
        trace: chat('gemini-3-pro', step([chatCall('c1', {}, 'first'), chatCall('c2')])),
        on: '"first"',
        severity: 'warning',
      },
      "an unsigned call in Gemini's own API": { trace: gemini({}), on: '"ls"', severity: 'warning' },
      'a call without its reasoning item': {
        trace: stuckRollout(
          "Item 'fc_1' of type 'function_call' was provided without its required 'reasoning' item: 'rs_1'.",
          item({ type: 'function_call', id: 'fc_1', call_id: 'c1', name: 'ls', arguments: '{}' }),
          output('c1'),
        ),
        on: '"fc_1"',
      },
      'calls without reasoning for DeepSeek': {
        trace: chat('deepseek-reasoner', [...step([chatCall('c1')]), ...step([chatCall('c2')])]),
        on: '"assistant"',
        severity: 'warning',
      },
    },
    quiet: {
      'a signed call': { trace: gemini({ thoughtSignature: 'c2ln' }) },
      'later parallel calls': { trace: chat('gemini-3-pro', step([chatCall('c1', signed), chatCall('c2')])) },
      'an earlier turn': {
        trace: chat('gemini-3-pro', [
          ...step([chatCall('c1')]),
          { role: 'user', content: 'More.' },
          ...step([chatCall('c2', signed)]),
        ]),
      },
      'Gemini 2.5': { trace: chat('gemini-2.5-pro', step([chatCall('c1')])) },
      'a signature that a gateway carries elsewhere': {
        trace: chat(
          'gemini-3-pro',
          step([chatCall('c1')], { reasoning_details: [{ type: 'reasoning.encrypted', data: 'c2ln' }] }),
        ),
      },
      'empty reasoning': { trace: chat('deepseek-reasoner', step([chatCall('c1')], { reasoning_content: '' })) },
      'thinking off': { trace: chat('deepseek-v4-pro', step([chatCall('c1')]), { thinking: { type: 'disabled' } }) },
      "a gateway's prefix": { trace: chat('deepseek/deepseek-reasoner', step([chatCall('c1')])) },
    },
  },
  'refused-reasoning': {
    fires: {
      "another model's thinking, in Vertex AI's envelope": {
        trace: stuck(
          JSON.stringify({
            error: {
              message: JSON.stringify({ message: 'messages.1.content.0: Invalid `signature` in `thinking` block' }),
            },
          }),
          go,
          code.assistant('m1', thinking, { model: 'glm-5' }),
          go,
          code.assistant('m2', thinking, { model: 'glm-5' }),
        ),
        on: '"c2ln"',
        says: 'written by glm-5',
      },
      "Claude's own signature, where the refusal's path leads to it": {
        trace: stuck(
          'messages.3.content.0: Invalid `signature` in `thinking` block',
          go,
          done,
          go,
          code.assistant('m1', thinking),
          code.assistant('m1', code.text('Done.')),
        ),
        on: '"c2ln"',
        says: 'no longer accepted',
      },
      'changed thinking': {
        trace: stuck(
          'messages.1.content.0: `thinking` or `redacted_thinking` blocks in the latest\nassistant message cannot be modified.',
          go,
          code.assistant('m1', thinking),
        ),
        on: '"c2ln"',
      },
      'reasoning that was encrypted for another account': {
        trace: stuckRollout(
          'The encrypted content gAAA...GDc= could not be verified.',
          reasoning({ encrypted_content: 'gAAAAbcGDc=' }),
          answer('Done.'),
        ),
        on: '"reasoning"',
      },
    },
    quiet: {
      "another model's thinking with no refusal": {
        trace: code.log([go, code.assistant('m1', thinking, { model: 'glm-5' }), go, done]),
      },
    },
  },
  'refused-order': {
    fires: {
      'a history that ends with a response': {
        trace: refusedRequest(
          'This model does not support assistant message prefill. The conversation must end with a user message.',
          history(assistant(text('Well.'))),
        ),
        on: '"assistant"',
      },
      'a prefill that ends in whitespace': {
        trace: refusedRequest(
          'messages: final assistant content cannot end with trailing whitespace',
          history(assistant(text('Well, '))),
        ),
        on: '"Well, "',
      },
      'a history that was trimmed to start with a call': {
        trace: refusedRequest(
          'Please ensure that function call turn comes immediately after a user turn or after a function response turn.',
          { model: 'gemini-2.5-pro', messages: step([chatCall('c1')]) },
          'chat/completions',
        ),
        on: '"ls"',
      },
    },
    quiet: { 'a saved transcript that ends with a response': { trace: history(assistant(text('Well, '))) } },
  },
  'refused-field': {
    fires: {
      'a value that is not supported': {
        trace: stuckRollout(
          JSON.stringify({
            error: {
              message: "Invalid value: 'other'. Supported values are: 'search' and 'open_page'.",
              param: 'input[3].action.type',
            },
          }),
          item({ type: 'web_search_call', status: 'completed', action: { type: 'other' } }),
          answer('Done.'),
        ),
        on: '"other"',
      },
      "the model's text as input": {
        trace: stuckRollout(
          "Invalid value: 'input_text'. Supported values are: 'output_text' and 'refusal'.",
          item({ type: 'message', role: 'assistant', content: [{ type: 'input_text', text: 'Done.' }] }),
        ),
        on: '"input_text"',
      },
      'a field that is missing': {
        trace: stuckRollout(
          "Missing required parameter: 'input[2].encrypted_content'.",
          reasoning({ encrypted_content: null }),
          answer('Done.'),
        ),
        on: 'null',
      },
      'a block that the host does not know': {
        trace: stuck(
          "messages.2.content.0.tool_result.content.0: Input tag 'tool_reference' found using 'type' does not match any of the expected tags: 'image', 'text'",
          ...read({ type: 'tool_reference', tool_name: 'Sync' }),
        ),
        on: '"tool_reference"',
      },
      "the id of a notice of Claude Code's own": {
        trace: stuck(
          'diagnostics.previous_message_id: must be the `id` from a prior /v1/messages response (starts with `msg_`)',
          go,
          done,
          go,
          code.assistant('b1c2', code.text('No response requested.'), { model: '<synthetic>' }),
          go,
        ),
        on: '"b1c2"',
      },
      'an id of the wrong kind': {
        trace: stuckRollout(
          "Invalid 'input[7].id': 'fc_08d2'. Expected an ID that begins with 'ctc'.",
          item({ type: 'custom_tool_call', id: 'fc_08d2', call_id: 'c1', name: 'apply_patch', input: '' }),
          output('c1'),
        ),
        on: '"fc_08d2"',
      },
      'an image that is no URL': {
        trace: stuckRollout(
          "Invalid 'input[2].output[0].image_url'. Expected a valid URL, but got a value with an invalid format.",
          call('c1'),
          output('c1', [{ type: 'input_image', image_url: '/tmp/shot.png' }]),
        ),
        on: '"/tmp/shot.png"',
      },
      'reasoning with content': {
        trace: stuckRollout(
          "Invalid 'input[1].content': array too long. Expected an array with maximum length 0, but got an array with length 1 instead.",
          reasoning({ content: [{ type: 'reasoning_text', text: 'Hm.' }] }),
          answer('Done.'),
        ),
        on: '[{"type":"reasoning_text","text":"Hm."}]',
      },
      'a field that Claude does not know': {
        trace: stuck(
          'messages.1.content.0.tool_use.index: Extra inputs are not permitted',
          go,
          code.assistant('m1', { ...code.use('c1'), index: 7 }),
          code.result('c1'),
        ),
        on: '7',
      },
    },
    quiet: {
      'the same field with no refusal': {
        trace: code.log([go, code.assistant('m1', { ...code.use('c1'), index: 7 }), code.result('c1'), done]),
      },
    },
  },
};
