// What providers refuse, planted in the samples. In a log the refusal is planted too, as only then is it a fault.
import { describe, expect, it } from 'vitest';
import { isObject } from '../../../src/core/source/node';
import type { Fields } from '../../support/claude-records';
import { call, event, output, prompt } from '../../support/codex';
import { Dice } from '../../support/fuzz-mutations';
import { apiError, base64, image, piAnswer, png, stuckRollout } from '../../support/refusals';
import { assertMended, chainOf, recordsOf } from '../../support/repairs';
import { textOf } from '../../support/runs';
import { jsonLines, read, sampleText } from '../../support/traces';
import { CALL_CASES } from '../rules/cases/calls';
import { DEMAND_CASES } from '../rules/cases/demands';
import { RECORD_CASES } from '../rules/cases/records';
import { RESPONSE_CASES } from '../rules/cases/responses';

interface Fault {
  refusal: string;
  isSite: (part: Fields) => boolean;
  plant: (site: Fields, all: Fields[]) => unknown;
}

function objectsIn(value: unknown): Fields[] {
  if (typeof value !== 'object' || value === null) return [];
  return [...(isObject(value) ? [value] : []), ...Object.values(value).flatMap(objectsIn)];
}

const isCall = ({ type }: Fields): boolean => ['tool_use', 'toolCall', 'function_call'].includes(String(type));
const blocksOf = ({ content }: Fields): unknown[] => content as unknown[];
const from = (role: string) => (part: Fields) => part.role === role && Array.isArray(part.content);
const adding = (refusal: string, role: string, block: Fields): Fault => ({
  refusal,
  isSite: from(role),
  plant: (site) => blocksOf(site).push(block),
});
const renaming = (refusal: string, id: string): Fault => ({
  refusal,
  isSite: (part) => isCall(part) || ('function' in part && 'id' in part),
  plant(site, all) {
    const old = site.call_id ?? site.id;
    for (const part of all) for (const key in part) if (part[key] === old) part[key] = id;
  },
});

const [SVG, BAD_IMAGE] = [base64('<svg/>'), 'Could not process image'];

const FAULTS = {
  "a false image in pi's shape": adding(BAD_IMAGE, 'user', { type: 'image', mimeType: 'image/png', data: SVG }),
  'a false image in an item': adding('The image data does not represent a valid image.', 'user', {
    type: 'input_image',
    image_url: `data:image/png;base64,${SVG}`,
  }),
  "a false image in Bedrock's shape": adding('', 'user', { image: { format: 'png', source: { bytes: SVG } } }),
  "a false image in Gemini's shape": {
    refusal: '',
    isSite: ({ role, parts }) => role === 'user' && Array.isArray(parts),
    plant: ({ parts }) => (parts as unknown[]).push({ inlineData: { mimeType: 'image/png', data: SVG } }),
  },
  'an image for a text-only model': adding('No endpoints found that support image input', 'user', image(png(9))),
  'an unknown block': adding("messages.1.content.1: Input tag 'memo' found using 'type'", 'assistant', {
    type: 'memo',
  }),
  'empty thinking': {
    refusal: 'messages.1.content.0.thinking: each thinking block must contain thinking',
    isSite: ({ type }) => type === 'thinking',
    plant: (site) => (site.thinking = ''),
  },
  'broken arguments': {
    refusal: 'Failed to parse tool call arguments as JSON',
    isSite: (part) => typeof part.arguments === 'string',
    plant: (site) => (site.arguments = '{"path": '),
  },
  'an empty text': adding('messages: text content blocks must be non-empty', 'user', { type: 'text', text: '' }),
  'a false image': adding(BAD_IMAGE, 'user', image(SVG)),
  'a huge image': adding('image dimensions exceed max allowed size: 8000 pixels', 'user', image(png(9000))),
  'a hosted call with no result': {
    ...adding(
      'web_search tool use with id srvtoolu_1 was found without a corresponding web_search_tool_result block',
      'assistant',
      { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: {} },
    ),
    isSite: (part) => from('assistant')(part) && objectsIn(part).some(isCall),
  },
  'a foreign id': renaming(
    "messages.1.content.0.tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'",
    'functions.Bash:0',
  ),
  'a long id': renaming(
    "Invalid 'input[3].call_id': string too long. Expected a string with maximum length 64",
    'c'.repeat(70),
  ),
  'a nameless call': {
    refusal: "Invalid 'input[3].name': empty string.",
    isSite: (part) => isCall(part) || ('arguments' in part && 'name' in part),
    plant: (site) => (site.name = ''),
  },
  'unsigned thinking': {
    refusal: 'messages.1.content.0: Invalid `signature` in `thinking` block',
    isSite: ({ type }) => type === 'thinking',
    plant: (site) => (site.signature = ''),
  },
  'cache marks everywhere': {
    refusal: '',
    isSite: ({ messages }) => Array.isArray(messages),
    plant(_, all) {
      for (const part of all)
        if (/^(?:text|tool_\w+)$/.test(String(part.type))) part.cache_control = { type: 'ephemeral' };
    },
  },
} satisfies Record<string, Fault>;

type Refuse = (words: string, parentId: unknown) => object[];
const inClaudeCode: Refuse = (words, parentUuid) => [{ ...apiError(words), parentUuid, uuid: 'refusal' }];
const inCodex: Refuse = (message) =>
  [event('task_started'), prompt('Go on.'), event('task_complete', { error: { message } })].flat();
const inPi: Refuse = (errorMessage, parentId) => [
  { type: 'message', id: 'refusal', parentId, message: piAnswer([], { stopReason: 'error', errorMessage }) },
];

const BY_CLAUDE = [
  'an empty text',
  'a false image',
  'a huge image',
  'a hosted call with no result',
  'a foreign id',
  'unsigned thinking',
] as const;
const BY_OPENAI = ['a long id', 'a nameless call', 'broken arguments'] as const;

describe.each<[string, readonly (keyof typeof FAULTS)[], Refuse?]>([
  [
    'claude-code.jsonl',
    [...BY_CLAUDE, 'an image for a text-only model', 'an unknown block', 'empty thinking'],
    inClaudeCode,
  ],
  ['anthropic.request.json', [...BY_CLAUDE, 'cache marks everywhere']],
  ['pi.jsonl', ['an empty text', 'a foreign id', "a false image in pi's shape", 'empty thinking'], inPi],
  ['codex.jsonl', [...BY_OPENAI, 'a false image in an item'], inCodex],
  ['openai-responses.json', BY_OPENAI],
  ['openai-chat.json', BY_OPENAI],
  ['bedrock.request.json', ["a false image in Bedrock's shape"]],
  ['gemini-api.request.json', ["a false image in Gemini's shape"]],
])('repairing %s', (name, faults, refuse) => {
  const sample = sampleText(`formats/${name}`);
  const healthy = name.startsWith('openai') ? sample.replace(/"model": "[^"]*"/, '"model": "gpt-5"') : sample;

  it.each(faults)('mends %s', async (fault) => {
    const { refusal, isSite, plant }: Fault = FAULTS[fault];
    for (const seed of [1, 2, 3]) {
      const records = recordsOf(healthy);
      const all = objectsIn(records);
      plant(new Dice(seed).pick(all.filter(isSite)), all);
      const faulty = refuse
        ? jsonLines([...records, ...refuse(refusal, chainOf(healthy).ids.at(-1))])
        : textOf(records[0] ?? {});
      expect((await assertMended(healthy, faulty)).report.changes).not.toEqual([]);
    }
  });
});

it("mends every one of the rules' firing cases that offers a fix", async () => {
  const cases = [CALL_CASES, RECORD_CASES, RESPONSE_CASES, DEMAND_CASES].flatMap((byRule) => Object.values(byRule));
  const failures: string[] = [];
  let mended = 0;
  for (const [name, { trace }] of cases.flatMap(({ fires }) => Object.entries(fires))) {
    const text = textOf(trace);
    if (!read(text).findings.some(({ fix }) => fix)) continue;
    await assertMended(null, text).then(
      () => mended++,
      (error: Error) => failures.push(`${name}: ${error.message}`),
    );
  }
  expect(failures).toEqual([]);
  expect(mended).toBeGreaterThan(50);
});

it.each([
  [28, false],
  [29, true],
])('where ids may have %i characters, a new one is offered: %s', (limit, isOffered) => {
  const id = 'c'.repeat(65);
  const refusal = `Invalid 'input[1].call_id': string too long. Expected a string with maximum length ${limit}`;
  const { findings } = read(stuckRollout(refusal, call(id), output(id)));
  expect(findings.map(({ rule, fix }) => [rule, Boolean(fix)])).toEqual([['refused-call-id', isOffered]]);
});

it('takes an escape after the end of a document for damage, and not for a broken character', () => {
  const request = '{"messages":[{"role":"user","content":"Hi"},{"role":"assistant","content":"Yes"}]}\\ud83d"}]}';
  expect(read(request).problems).toEqual(['invalid-json']);
});
