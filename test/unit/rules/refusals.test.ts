import { describe, expect, test } from 'vitest';
import { assistant, type Fields, log, result, text, use, user } from '../../support/claude-records';
import { call, output } from '../../support/codex';
import { apiError, image, piAnswer, piSession, png, stuck, stuckRollout } from '../../support/refusals';
import { checked, history, text as block, user as sentUser } from '../../support/runs';
import { jsonLines } from '../../support/traces';
import { eventNamedBy } from '../../../src/core/views/provider-error';
import { rowsPage } from '../../../src/core/views/rows';
import { locationOf } from '../../../src/core/analysis/location';

const EMPTY = 'messages: text content blocks must be non-empty';
const go = user('Go.');
const faulty = user([text('Look.'), text('')]);
const done = (id = 'done', model = 'claude-a'): Fields => assistant(id, text('Done.'), { model });

/** Each finding as its rule and line, with the lines of the refusals that it explains. */
function outline(trace: string, config?: object): string[] {
  return checked(trace, { config }).inspection.check.findings.map(({ rule, ref, related = [] }) => {
    const refusals = related.filter(({ isRefusal }) => isRefusal).map((place) => locationOf(place.ref).line);
    return `${rule}@${locationOf(ref).line}${refusals.length > 0 ? ` <- ${refusals.join()}` : ''}`;
  });
}

describe('in a log', () => {
  const refused = [faulty, done(), go, apiError(EMPTY)];

  test('the finding sits on the record, and the retries are its related places', () => {
    expect(outline(stuck(EMPTY, faulty, done(), go))).toEqual(['empty-content@1 <- 4,6']);
  });

  test.each<[string, Fields[]]>([
    ['the provider has answered since', [go, done('later')]],
    ['a compaction took the record away', [{ type: 'system', subtype: 'compact_boundary' }]],
    ['the record was rewound', [user('Anew.', { parentUuid: null })]],
  ])('only the refusal is left if %s', (_, records) => {
    expect(outline(log([...refused, ...records]))).toEqual(['provider-error@4']);
  });

  test("another provider's answer changes nothing", () => {
    expect(outline(log([...refused, go, done('later', 'kimi-k2')]))).toEqual(['empty-content@1 <- 4']);
  });

  test('a refusal that names another fault, or came before the record, blames nothing', () => {
    expect(outline(log([faulty, apiError('Could not process image')]))).toEqual(['provider-error@2']);
    expect(outline(log([go, apiError(EMPTY), faulty]))).toEqual(['provider-error@2']);
  });

  test.each([
    ['a request that is too large for its text', 'Request too large (max 20MB).'],
    ['a signature where the history has no thinking', 'messages.3.content.0: Invalid `signature` in `thinking` block'],
    ['a block that the log does not hold', "messages.1.content.0: Input tag 'reasoning' found using 'type'"],
    ['a value that the agent translates', "Invalid value: 'text'. Supported values are: 'input_text'."],
  ])('nothing is blamed for %s', (_, words) => {
    const thinking = assistant('m1', { type: 'thinking', thinking: 'Hm.', signature: 'c2ln' });
    const records = [user([text('Look.'), image(png(9))]), thinking, done('m1'), go, done(), go, apiError(words)];
    expect(outline(log(records))).toEqual(['provider-error@7']);
  });

  test('the retries of a refusal with no cause in sight are one finding, until something is answered', () => {
    const [first, again, later] = [1, 2, 3].map((id) => apiError(`Unheard of. {"request_id":"req_${id}"}`)) as [
      Fields,
      Fields,
      Fields,
    ];
    const { findings } = checked(log([go, first, go, again, go, done(), go, later]));
    expect(findings.map(({ location, related }) => [location.line, related.map((one) => one.location.line)])).toEqual([
      [2, [4]],
      [8, []],
    ]);
  });

  test("a sub-agent's refusal is not about its caller's records", () => {
    const side = { isSidechain: true };
    const records = [
      faulty,
      assistant('m1', use('c1', 'Task', { prompt: 'Help.' })),
      user('Help.', { ...side, parentUuid: null }),
    ];
    expect(outline(log([...records, { ...apiError(EMPTY), ...side }]))).toEqual(['provider-error@4']);
  });

  test("an agent that stores no provider's messages is judged by its calls", () => {
    const attachments = [{ type: 'file', url: `data:image/png;base64,${png(9000)}` }];
    const state = { status: 'completed', input: {}, output: 'Read.', attachments };
    const reply = (info: Fields, ...parts: Fields[]): Fields => ({
      info: { sessionID: 'ses_1', role: 'assistant', modelID: 'claude-a', ...info },
      parts,
    });
    const error = { name: 'APIError', data: { message: 'image dimensions exceed max allowed size: 8000 pixels' } };
    const messages = [
      reply({ id: 'msg_1', finish: 'tool-calls' }, { type: 'tool', callID: 'c1', tool: 'read', state }),
      reply({ id: 'msg_2', error }),
    ];
    expect(outline(JSON.stringify({ info: { id: 'ses_1' }, messages }))).toEqual(['refused-attachment@1 <- 1']);
  });

  test('the refusals are reported again when the rule is off', () => {
    expect(outline(log(refused), { rules: { 'empty-content': 'off' } })).toEqual(['provider-error@4']);
  });
});

describe('a refusal is linked to', () => {
  const unanswered = (id: string): string =>
    `messages.1: \`tool_use\` ids were found without \`tool_result\` blocks immediately after: ${id}.`;
  const asks = (id: string, message = id): Fields => assistant(message, use(id));
  const aborted = [go, asks('toolu_1'), user('[Request interrupted by user]'), go];
  const unsigned = assistant('m1', { type: 'thinking', thinking: 'Hm.', signature: '' });

  test.each<[string, string, string[]]>([
    [
      'the unanswered call that it names',
      stuck(unanswered('toolu_2'), go, asks('toolu_1'), go, asks('toolu_2'), go),
      ['unanswered-call@2', 'unanswered-call@4 <- 6,8'],
    ],
    [
      'nothing, if it names a call that is not there',
      log([go, asks('toolu_1'), go, apiError(unanswered('toolu_9'))]),
      ['unanswered-call@2', 'provider-error@4'],
    ],
    ['a call of an aborted turn', stuck(unanswered('toolu_1'), ...aborted), ['unanswered-call@2 <- 5,7']],
    [
      "the same, in Claude Code's own words",
      stuck('due to tool use concurrency issues.', ...aborted),
      ['unanswered-call@2 <- 5,7'],
    ],
    [
      'a result that comes after a prompt',
      stuck(unanswered('toolu_1'), go, asks('toolu_1'), go, result('toolu_1')),
      ['unanswered-call@2 <- 5,7'],
    ],
    [
      'a result with a changed id',
      stuck(unanswered('toolu_1'), go, asks('toolu_1'), result('toolu_x')),
      ['orphan-result@3 <- 4,6'],
    ],
    [
      'an orphan',
      stuckRollout(
        'No tool call found for function call output with call_id call_9.',
        call('call_1'),
        output('call_1'),
        output('call_9'),
      ),
      ['orphan-result@8 <- 13'],
    ],
    [
      'a repeated id',
      stuck(
        'messages.3.content.0: `tool_use` ids must be unique',
        go,
        asks('toolu_1'),
        result('toolu_1'),
        asks('toolu_1', 'm2'),
        result('toolu_1'),
      ),
      ['duplicate-call-id@4 <- 6,8'],
    ],
    [
      'half an emoji',
      stuck('The request body is not valid JSON: no low surrogate in string: line 1 column 9', user('Hi \ud83d')),
      ['lone-surrogate@1 <- 2,4'],
    ],
    [
      'unsigned thinking in the last response',
      stuck('Invalid `signature` in `thinking` block', go, unsigned, go),
      ['missing-signature@2 <- 4,6'],
    ],
    [
      'unsigned thinking that is reported anyway',
      stuck('Invalid `signature` in `thinking` block', go, unsigned, go, done(), go),
      ['missing-signature@2 <- 6,8'],
    ],
    [
      "the result of a call that pi's aborted response made",
      piSession(
        piAnswer([{ type: 'toolCall', id: 'call_1|fc_1', name: 'ls', arguments: {} }], {
          model: 'gpt-5',
          stopReason: 'aborted',
        }),
        { role: 'toolResult', toolCallId: 'call_1|fc_1', content: [] },
        piAnswer([], {
          model: 'gpt-5',
          stopReason: 'error',
          errorMessage: 'No tool call found for function call output with call_id call_1.',
        }),
      ),
      ['orphan-result@3 <- 5'],
    ],
    [
      'reasoning that was stopped before its item',
      piSession(
        piAnswer([{ type: 'thinking', thinking: 'Hm.', thinkingSignature: '{"id":"rs_1"}' }], {
          model: 'gpt-5',
          stopReason: 'aborted',
        }),
        { role: 'user', content: 'Go on.' },
        piAnswer([], {
          model: 'gpt-5',
          stopReason: 'error',
          errorMessage: "Item 'rs_1' of type 'reasoning' was provided without its required following item.",
        }),
      ),
      ['orphan-reasoning@3 <- 5'],
    ],
  ])('%s', (_, trace, expected) => {
    expect(outline(trace)).toEqual(expected);
  });

  test('a shell command that pi put between a call and its result', () => {
    const trace = piSession(
      piAnswer([{ type: 'toolCall', id: 'toolu_1', name: 'bash', arguments: {} }]),
      { role: 'bashExecution', command: 'ls', output: '' },
      { role: 'toolResult', toolCallId: 'toolu_1', content: [] },
      piAnswer([], { stopReason: 'error', errorMessage: unanswered('toolu_1') }),
    );
    expect(outline(trace)).toEqual(['unanswered-call@3 <- 6']);
  });

  test('the call that it names, where the log shows no fault', () => {
    const { findings } = checked(log([go, asks('toolu_1'), result('toolu_1'), apiError(unanswered('toolu_1'))]));
    expect(findings).toMatchObject([{ rule: 'provider-error', related: [{ location: { line: 2 } }] }]);
  });

  test('nothing, and an aborted call is no fault, without a refusal', () => {
    expect(outline(log([...aborted, done()]))).toEqual([]);
  });
});

describe('in a capture', () => {
  const exchange = (body: object, status: number, reply: object, path = 'messages'): object => ({
    request: { timestamp: 1, method: 'POST', url: `https://example.com/v1/${path}`, body },
    response: { timestamp: 2, status_code: status, body: reply },
  });
  const refusal = (message: string): object => ({ error: { message } });
  const accepted = { type: 'message', role: 'assistant', content: [block('Done.')], stop_reason: 'end_turn' };
  const blank = history(sentUser(block(' ')));

  test('a request that is refused twice has one finding', () => {
    const refused = exchange(blank, 400, refusal('text content blocks must contain non-whitespace text'));
    expect(outline(jsonLines([refused, refused]))).toEqual(['empty-content@1 <- 1,2']);
  });

  test("the provider's words are found inside OpenRouter's", () => {
    const raw = JSON.stringify(refusal('text content blocks must contain non-whitespace text'));
    const reply = { error: { message: 'Provider returned error', metadata: { raw } } };
    expect(outline(jsonLines([exchange(blank, 400, reply)]))).toEqual(['empty-content@1 <- 1']);
  });

  test('a request that was answered has none', () => {
    expect(outline(jsonLines([exchange(blank, 200, accepted)]))).toEqual([]);
  });

  test('what another rule reports keeps its id', () => {
    const refused = exchange(history(sentUser(block(''))), 400, refusal(EMPTY));
    expect(outline(jsonLines([refused, refused]))).toEqual(['invalid-field@1 <- 1,2']);
  });

  test('reasoning without its item is linked', () => {
    const input = [
      { role: 'user', content: 'Go.' },
      { type: 'reasoning', id: 'rs_1', summary: [] },
    ];
    const words = "Item 'rs_1' of type 'reasoning' was provided without its required following item.";
    expect(outline(jsonLines([exchange({ model: 'gpt-5', input }, 400, refusal(words), 'responses')]))).toEqual([
      'orphan-reasoning@1 <- 1',
    ]);
  });
});

test('a prompt that is too long is one finding, which links the largest additions', () => {
  const trace = stuck(
    'Prompt is too long',
    go,
    assistant('m1', use('c1', 'Read')),
    result('c1', {}, { content: 'word '.repeat(9000) }),
  );
  expect(outline(trace)).toEqual(['provider-error@4 <- 6']);
  const [largest] = checked(trace).inspection.check.findings[0]?.related ?? [];
  expect(largest?.message).toMatch(/^≈[\d,]+ tokens of the context: the Read result$/);
  expect(locationOf(largest!.ref).line).toBe(3);
});

test('the row of each refusal leads back to its cause', () => {
  const { inspection } = checked(stuck(EMPTY, faulty, done(), go));
  const { rows } = rowsPage(inspection, { view: { expanded: [] }, offset: 0, limit: 50 });
  const causes = rows.flatMap((row) =>
    (row.causes ?? []).map(({ rule, event }) => ['label' in row && row.label, rule, event]),
  );
  expect(causes).toEqual([
    ['API error', 'empty-content', rows[0]?.id],
    ['API error', 'empty-content', rows[0]?.id],
  ]);
});

test.each([
  ['that the log holds', stuck(EMPTY, go, done(), faulty)],
  ['that it does not hold', log([go, done(), faulty, done('later')])],
])('a pasted refusal %s leads to the record, and not to the turn that it counts', (_, trace) => {
  const named = eventNamedBy(
    checked(trace).inspection,
    'messages.0.content.1.text: cache_control cannot be set for empty text blocks',
  );
  expect(named).toMatchObject({ isExact: true, location: { line: 3 } });
});
