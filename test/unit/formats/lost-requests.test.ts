import { describe, expect, test } from 'vitest';
import { statusesOf, textsOf } from '../../support/openai';
import { jsonLines, read } from '../../support/traces';

/** The bodies as they were saved. */
interface Exchange {
  sent?: string;
  received: string;
}

interface Api {
  path: string;
  historyKey: string;
  prompt?(text: string): object;
  /** The model's message, the response that holds it, and the result if it made a call. */
  turn(text: string, id?: string): { said: object[]; response: object; result?: object };
}

const chat: Api = {
  path: '/v1/chat/completions',
  historyKey: 'messages',
  turn(content, id) {
    const calls = id ? [{ id, function: { name: 'f', arguments: JSON.stringify({ content }) } }] : undefined;
    const said = { role: 'assistant', content, tool_calls: calls };
    const response = { object: 'chat.completion', choices: [{ message: said, finish_reason: 'stop' }] };
    return { said: [said], response, result: id ? { role: 'tool', tool_call_id: id, content: 'fine' } : undefined };
  },
};

const anthropic: Api = {
  path: '/v1/messages',
  historyKey: 'messages',
  turn(text, id) {
    const uses = id ? [{ type: 'tool_use', id, name: 'f', input: { text } }] : [];
    const said = { role: 'assistant', content: [{ type: 'text', text }, ...uses] };
    const response = { type: 'message', ...said, stop_reason: id ? 'tool_use' : 'end_turn' };
    const result = { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: 'fine' }] };
    return { said: [said], response, result: id ? result : undefined };
  },
};

const responses: Api = {
  path: '/v1/responses',
  historyKey: 'input',
  turn(text, id) {
    const calls = id ? [{ type: 'function_call', call_id: id, name: 'f', arguments: JSON.stringify({ text }) }] : [];
    const said = [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }, ...calls];
    const response = { object: 'response', status: 'completed', output: said };
    return { said, response, result: id ? { type: 'function_call_output', call_id: id, output: 'fine' } : undefined };
  },
};

const gemini: Api = {
  path: '/v1beta/models/gemini:generateContent',
  historyKey: 'contents',
  prompt: (text) => ({ role: 'user', parts: [{ text }] }),
  turn(text, id) {
    const calls = id ? [{ functionCall: { id, name: 'f', args: { text } } }] : [];
    const content = { role: 'model', parts: [{ text }, ...calls] };
    const response = { candidates: [{ content, finishReason: 'STOP' }] };
    const result = { role: 'user', parts: [{ functionResponse: { id, name: 'f', response: { output: 'fine' } } }] };
    return { said: [content], response, result: id ? result : undefined };
  },
};

const promptOf = (api: Api, content: string): object => api.prompt?.(content) ?? { role: 'user', content };
const requestOf = (api: Api, messages: object[]): string =>
  JSON.stringify({ model: 'claude', [api.historyKey]: messages });

const ANSWERS = ['One', 'Two', 'Three', 'Four'];
const longId = (turn: number): string => `call_${String(turn).padStart(20, '0')}`;

/** Each answer but the last makes a call, or without `idOf`, is followed by a prompt. */
function session(api: Api, idOf?: (turn: number) => string): Exchange[] {
  const messages = [promptOf(api, 'Go.')];
  return ANSWERS.map((text, turn) => {
    const { said, response, result } = api.turn(text, turn < ANSWERS.length - 1 ? idOf?.(turn) : undefined);
    const sent = requestOf(api, messages);
    messages.push(...said, result ?? promptOf(api, `After ${text}.`));
    return { sent, received: JSON.stringify(response) };
  });
}

function without(lost: number[], exchanges: Exchange[]): Exchange[] {
  return exchanges.map((exchange, index) => (lost.includes(index) ? { received: exchange.received } : exchange));
}

type Container = (exchanges: Exchange[], api: Api) => string;

const har: Container = (exchanges, { path }) => {
  const entries = exchanges.map(({ sent, received }) => ({
    request: { method: 'POST', url: `https://gateway.example${path}`, postData: { text: sent } },
    response: { status: 200, content: { text: received } },
  }));
  return JSON.stringify({ log: { entries } });
};
const proxyLog: Container = (exchanges, { path }) =>
  jsonLines(exchanges.map(({ sent, received }) => ({ request: { path, body: sent }, response: { body: received } })));
const bodies: Container = (exchanges) => exchanges.map(({ sent = '', received }) => `${sent}\n${received}\n`).join('');

describe.each([
  ['Chat Completions', chat],
  ['Anthropic', anthropic],
  ['Responses', responses],
  ['Gemini', gemini],
])('a capture of %s', (_, api) => {
  describe.each([
    ['a HAR', har],
    ["a proxy's log", proxyLog],
    ['a log of bodies', bodies],
  ])('in %s', (_, save) => {
    describe.each([[[0]], [[1]], [[0, 1]], [[1, 2]]])('that lacks the requests %j', (lost) => {
      test.each([
        ['long', longId],
        ['short', (turn: number) => `c${turn}`],
      ])('shows each response once, and the results of its calls with %s ids', (_, idOf) => {
        const reading = read(save(without(lost, session(api, idOf)), api));
        expect([textsOf(reading, 'text'), textsOf(reading, 'user')]).toEqual([ANSWERS, ['Go.']]);
        expect([statusesOf(reading), reading.problems]).toEqual([['ok', 'ok', 'ok'], []]);
      });

      test('shows each answer and each prompt of a plain chat once', () => {
        const reading = read(save(without(lost, session(api)), api));
        expect([textsOf(reading, 'text'), reading.trace.prompts.length]).toEqual([ANSWERS, 4]);
      });
    });

    test('that lacks a whole exchange shows it from the next history', () => {
      const reading = read(save(session(api, longId).toSpliced(1, 1), api));
      expect([textsOf(reading, 'text'), statusesOf(reading)]).toEqual([ANSWERS, ['ok', 'ok', 'ok']]);
      expect(reading.problems).toEqual([]);
    });
  });

  test('still has a call that is sent back without its result found', () => {
    const [first, second] = session(api, longId);
    const messages = [promptOf(api, 'Go.'), ...api.turn('One', longId(0)).said, promptOf(api, 'And?')];
    const exchanges = [
      { received: first?.received ?? '' },
      { sent: requestOf(api, messages), received: second?.received ?? '' },
    ];
    expect(read(har(exchanges, api)).problems).toEqual(['unanswered-call']);
  });

  test.each([
    ['a HAR', har],
    ["a proxy's log", proxyLog],
  ])('in %s shows each response once although a request was sent again before one is lacking', (_, save) => {
    const exchanges = without([2], session(api, longId));
    const reading = read(save([{ sent: exchanges[0]?.sent, received: '' }, ...exchanges], api));
    expect([textsOf(reading, 'text'), statusesOf(reading)]).toEqual([ANSWERS, ['ok', 'ok', 'ok']]);
    expect(reading.problems).toEqual([]);
  });

  test('does not take results to be missing that the last requests would have held', () => {
    const reading = read(har(without([2, 3], session(api, longId)), api));
    expect([statusesOf(reading).slice(0, 2), reading.problems]).toEqual([['ok', 'unknown'], []]);
  });

  test("is read in part if a request in a proxy's log is cut off", () => {
    const cut = session(api, longId).map((each, index) => (index === 1 ? { ...each, sent: '{"model":"cl' } : each));
    const reading = read(proxyLog(cut, api));
    expect([reading.summary.reading, textsOf(reading, 'text')]).toEqual(['partial', ANSWERS]);
  });
});

test('results that stand between responses are not read again from the next history', () => {
  const [first, second, third] = session(chat, longId);
  const result = (turn: number): string => JSON.stringify(chat.turn('', longId(turn)).result);
  const reading = read([first?.sent, first?.received, result(0), second?.received, third?.sent, ''].join('\n'));
  expect([statusesOf(reading), reading.problems]).toEqual([['ok', 'ok'], []]);
});

test.each([0, 1])("Gemini's calls without ids get their results although request %i is lacking", (lost) => {
  const byName = (body: string): string => body.replace(/"id":"(c\d)","name":"f"/g, '"name":"$1"');
  const exchanges = session(gemini, (turn) => `c${turn}`).map(({ sent = '', received }) => ({
    sent: byName(sent),
    received: byName(received),
  }));
  const reading = read(har(without([lost], exchanges), gemini));
  expect(reading.trace.calls.map(({ name }) => name)).toEqual(['c0', 'c1', 'c2']);
  expect([statusesOf(reading), reading.problems]).toEqual([['ok', 'ok', 'ok'], []]);
});

test.each([
  ['Chat Completions', chat],
  ['Anthropic', anthropic],
])('responses of %s to requests that were under way together are not taken to lack theirs', (_, api) => {
  const ones = session(api, longId);
  const others = session(api, (turn) => longId(10 + turn));
  const lines = ones.flatMap((one, turn) => {
    const other = others[turn];
    return [one.sent, other?.sent?.replace('Go.', 'Run.'), one.received, other?.received];
  });
  const reading = read(`${lines.join('\n')}\n`);
  expect([reading.summary.rounds, reading.summary.toolCalls]).toEqual([8, 6]);
  expect([new Set(statusesOf(reading)), reading.problems]).toEqual([new Set(['ok']), []]);
});
