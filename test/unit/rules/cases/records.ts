import { FAKE_KEY } from '../../../support/mutations';
import {
  assistant,
  batch,
  conversation,
  edited,
  entries,
  frames,
  history,
  session,
  stream,
  streamedText,
  text,
  textOf,
  use,
} from '../../../support/runs';
import { sampleText } from '../../../support/traces';
import type { Cases } from './case';

const log = session(entries.prompt, entries.asks('c1'), entries.answer('c1'), entries.says);
const printing = (output: string): string => textOf(conversation({ output }));
const UNKNOWN_CALL = '{"type":"shell","tool":"ls","args":{}}';
const BASE64 = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7Vq3Lr8Zt1Kp0';
const PEM_HEADER = ['-----BEGIN', 'PRIVATE KEY-----'].join(' ');
const GITHUB_TOKEN = `ghp_${BASE64.slice(0, 36)}`;

export const RECORD_CASES: Cases = {
  'invalid-json': {
    fires: {
      'a missing comma': { trace: edited('claux.json', ['"role": "user",', '"role": "user"']), on: '"content"' },
      'a torn result, and not its call': { trace: log.replace(/,"toolCallId".*/, ''), on: '"' },
      'two records on a line': { trace: log.replace('}}\n', '}}'), on: '{', says: 'second record' },
      'a run of NUL bytes': { trace: log.replace(/.*"toolResult".*/, '\0\0\0\0'), on: '\0' },
    },
    quiet: {
      'comments and trailing commas': {
        trace: edited('claux.json', ['"duration_ms": 21', '"duration_ms": 21, // fast']),
      },
      'blank lines': { trace: log.replaceAll('\n', '\n\n') },
      'a raw U+2028': { trace: log.replace('Go.', 'Go\u2028on.') },
    },
  },
  'truncated-file': {
    fires: { 'half a last record': { trace: `${log}{"type": "mess`, on: '"mess' } },
    quiet: {
      'a missing last newline': { trace: log.trimEnd() },
      'half a record of a growing file': { trace: `${log}{"type": "mess`, growing: true },
    },
  },
  'invalid-field': {
    fires: {
      "a call's id that is a number, and not its result": {
        trace: textOf(conversation({})).replace('"id": "c1"', '"id": 7'),
        on: '7',
      },
      'a negative token count': {
        trace: edited('claux.json', ['"output_tokens": 60', '"output_tokens": -60']),
        on: '-60',
      },
    },
    quiet: {
      'an unknown field': { trace: edited('claux.json', ['"role": "user",', '"role": "user", "mood": 7,']) },
      'an unknown block': { trace: history(assistant({ type: 'hologram' }, use('c1'))) },
      'an unknown record': { trace: `${log}{"type":"weather","id":"w","parentId":"e3"}\n` },
    },
  },
  'unknown-version': {
    fires: {
      'a newer schema': { trace: edited('claux.json', ['"schema_version": 2', '"schema_version": 3']), on: '3' },
    },
    quiet: { 'an older schema': { trace: edited('claux.json', ['"schema_version": 2', '"schema_version": 1']) } },
  },
  'partly-read': {
    fires: {
      'a call of an unknown kind': {
        trace: `${sampleText('formats/agent-events.jsonl')}${UNKNOWN_CALL}\n`,
        on: UNKNOWN_CALL,
      },
    },
    quiet: { 'unknown bookkeeping': { trace: `${sampleText('formats/agent-events.jsonl')}{"type":"tick","n":1}\n` } },
  },
  'lone-surrogate': {
    fires: {
      'a first half': { trace: printing('cut \ud83d'), on: '\\ud83d' },
      'a second half': { trace: printing('\ude00 rest'), on: '\\ude00' },
      'a half after an escaped backslash': { trace: printing('\\\ud83d!'), on: '\\ud83d' },
      'a result that is stored twice, once': {
        trace: edited('claux.json', [/src\/tax.ts:1"/g, 'src/tax.ts:1\\uD83D"']),
        on: '\\uD83D',
      },
      'a half that the next fragment does not complete': { trace: streamedText('a\ud83d', 'b'), on: '\\ud83d' },
    },
    quiet: {
      'a proper pair': { trace: printing('PAIR').replace('PAIR', '\\ud83d\\ude00') },
      'an escaped backslash before ud83d': { trace: printing('\\ud83d') },
      'a pair split over two fragments': { trace: streamedText('a\ud83d', '\ude00b') },
      'Hangul, which shares the prefix': { trace: printing('HAN').replace('HAN', '\\ud55c') },
    },
  },
  'secret-exposed': {
    fires: {
      'a key, masked in the message': { trace: printing(`KEY=${FAKE_KEY}`), on: FAKE_KEY, says: '(sk-ant-…)' },
      'a key after an escaped newline': { trace: printing(`keys:\n${GITHUB_TOKEN}\n`), on: GITHUB_TOKEN },
      'a key that is repeated, once': { trace: printing(`${FAKE_KEY} ${FAKE_KEY}`), on: FAKE_KEY },
      'a private key': { trace: printing(`${PEM_HEADER}\n${BASE64}`), on: `${PEM_HEADER}\\n${BASE64}` },
      'a key split over fragments': {
        trace: streamedText('Use s', ...FAKE_KEY.slice(1).match(/.{1,3}/g)!),
        on: '"Use s"',
      },
      'a key of which one fragment holds most': {
        trace: streamedText(FAKE_KEY.slice(0, -4), FAKE_KEY.slice(-4)),
        on: `"${FAKE_KEY.slice(0, -4)}"`,
      },
      'a key split over stored details': {
        trace: {
          ...batch(),
          messages: [
            assistant({
              type: 'reasoning',
              details: [FAKE_KEY.slice(0, 9), FAKE_KEY.slice(9)].map((piece) => ({
                type: 'reasoning.text',
                text: piece,
              })),
            }),
          ],
        },
        on: '"details"',
      },
      'a key split over arguments': {
        trace: stream(
          [
            frames.open(0, use('c1', 'Bash', {})),
            frames.json(0, '{"key": "gh'),
            frames.json(0, `${GITHUB_TOKEN.slice(2)}"}`),
            frames.close(0),
          ],
          'tool_use',
        ),
        on: '"{\\"key\\": \\"gh"',
      },
    },
    quiet: {
      placeholders: {
        trace: printing(
          `sk-ant-api03-${'x'.repeat(40)} AKIAIOSFODNN7EXAMPLE sk-proj-your-key-goes-in-this-very-place-1 ghp_${'0'.repeat(36)}`,
        ),
      },
      'a word that ends like a prefix': { trace: printing(`task-${BASE64}`) },
      'a signature that holds a prefix': {
        trace: history(assistant({ type: 'thinking', thinking: 'Hm.', signature: `Eq${GITHUB_TOKEN}` }, text('Yes.'))),
      },
      'encrypted reasoning': {
        trace: history(assistant({ type: 'redacted_thinking', data: `gAAAA-sk-${BASE64}` }, text('Yes.'))),
      },
      "code that names a private key's header": { trace: printing(`if (pem.startsWith('${PEM_HEADER}')) load();`) },
    },
  },
  'duplicate-event-id': {
    fires: { 'one id on two events': { trace: log.replace('"id":"e3"', '"id":"e1"'), on: '"e1"' } },
    quiet: { 'a replayed record': { trace: log.replace(/.*"toolResult".*\n/, '$&$&') } },
  },
  'missing-parent': {
    fires: {
      'in a log': { trace: log.replace('"parentId":"e2"', '"parentId":"gone"'), on: '"gone"' },
      'in an evidence trace': {
        trace: edited('evidence.json', ['"parent_id": "ask"', '"parent_id": "gone"']),
        on: '"gone"',
        severity: 'error',
      },
    },
    quiet: {
      'a parent written later': { trace: log.replace(/(.*"id":"e0".*\n)(.*\n)/, '$2$1') },
      'a parent that a growing log may yet write': {
        trace: log.replace('"parentId":"e2"', '"parentId":"next"'),
        growing: true,
      },
      'the first record of a resumed log': {
        trace: edited('claude-code.jsonl', ['"parentUuid":null', '"parentUuid":"earlier"']),
      },
    },
  },
  'parent-cycle': {
    fires: {
      'a loop': { trace: edited('evidence.json', ['"parent_id": null', '"parent_id": "check-before"']), on: '"ask"' },
      'a record that is its own parent': {
        trace: log.replace('"parentId":"e2"', '"parentId":"e3"'),
        on: '"e3"',
        says: 'own parent',
      },
    },
    quiet: { 'a fork': { trace: log.replace('"parentId":"e2"', '"parentId":"e1"') } },
  },
  'sequence-order': {
    fires: {
      "a round's index": { trace: edited('claux.json', ['"index": 2', '"index": 9']), on: '9' },
      "an event's order": { trace: edited('evidence.json', ['"order": 2', '"order": 9']), on: '9' },
      'a step id': { trace: edited('atif.json', ['"step_id": 2', '"step_id": 9']), on: '9' },
    },
    quiet: { "a sub-agent's steps, which count from 1 again": { trace: sampleText('formats/atif.json') } },
  },
  'evidence-mismatch': {
    fires: {
      'a value on an unknown measurement': { trace: edited('evidence.json', ['"value": null', '"value": 0']), on: '0' },
      'a unit at odds with its field': {
        trace: edited('evidence.json', ['"unit": "ms"', '"unit": "bytes"']),
        on: '"bytes"',
      },
      'a source that is not declared': {
        trace: edited('evidence.json', ['"loop-notes"', '"hearsay"']),
        on: '"hearsay"',
      },
    },
    quiet: { 'a non-zero exit code': { trace: edited('evidence.json', ['"exit_code": 0', '"exit_code": 3']) } },
  },
};
