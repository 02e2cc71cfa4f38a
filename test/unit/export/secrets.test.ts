import { dirname } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Catalog, OpenTrace } from '../../../src/core';
import { EXPORT_FORMS } from '../../../src/core/export/outcome';
import { Redactor } from '../../../src/core/export/redaction/redactor';
import { maskSecrets } from '../../../src/core/secrets/masking';
import { SHAPES } from '../../../src/core/secrets/shapes';
import { assistant, log, result, use, user } from '../../support/claude-records';
import { exportPath } from '../../support/exports';
import {
  AFTER,
  BEFORE,
  DOUBTFUL_AFTER,
  DOUBTFUL_BEFORE,
  KEY_TEMPLATES,
  keyOf,
  leaksIn,
  privateKey,
  randomText,
} from '../../support/secrets';
import { read, scratchFile } from '../../support/traces';

const SEED = 20_260_114;
const masked = (value: unknown): unknown => new Redactor().value(value);
const printing = (output: unknown): string =>
  log([user('Go.'), assistant('m', use('c', 'Bash', {})), result('c', {}, { content: output })]);
const reported = (source: string): string[] =>
  read(source).findings.flatMap(({ rule, message }) => (rule === 'secret-exposed' ? message : []));

async function redactedExports(source: string): Promise<string> {
  const path = scratchFile(source);
  const exports = await Promise.all(EXPORT_FORMS.map((form) => exportPath(path, { form, redact: true })));
  return exports.map(({ text }) => text).join('\n');
}

test('the test keys cover every shape but the private key', () => {
  const keys = KEY_TEMPLATES.map((template) => keyOf(template, SEED).text);
  const uncovered = SHAPES.filter(
    ({ prefix, body }) => !keys.some((key) => new RegExp(`^${prefix}${body}$`).test(key)),
  );
  expect(uncovered.map(({ kind }) => kind)).toEqual(['a private key']);
});

describe.each(KEY_TEMPLATES)('%s', (template) => {
  /** A key of its own after each of `befores` and before each of `afters`, with a seeded pick on its other side. */
  function placed(befores: string[], afters: string[]): { text: string; bodies: string[] }[] {
    const seed = SEED + 1000 * KEY_TEMPLATES.indexOf(template);
    const others = (from: string[], numRuns: number): string[] =>
      fc.sample(fc.constantFrom(...from), { seed, numRuns });
    const [left, right] = [
      [...befores, ...others(befores, afters.length)],
      [...others(afters, befores.length), ...afters],
    ];
    return left.map((before, index) => {
      const { text, bodies } = keyOf(template, seed + 8 * index);
      return { text: `${before}${text}${right[index]}`, bodies };
    });
  }

  test('is reported beside every neighbour', () => {
    expect(placed(BEFORE, AFTER).filter(({ text }) => reported(printing(text)).length !== 1)).toEqual([]);
  });

  test('leaves no piece in a label or an export, beside any neighbour', async () => {
    const keys = placed([...BEFORE, ...DOUBTFUL_BEFORE], [...AFTER, ...DOUBTFUL_AFTER]);
    const records = keys.flatMap(({ text }, id) => [
      user(text),
      assistant(`m${id}`, use(`c${id}`, 'Bash', { command: text })),
      result(`c${id}`, {}, { content: text }),
    ]);
    const exported = await redactedExports(log(records));
    const pieces = new Set(exported.replaceAll('\\', '').match(/[\w+/-]{8,}/g));
    const shown = [...pieces, ...keys.map(({ text }) => maskSecrets(text))].join(' ');
    expect(keys.filter((key) => leaksIn(shown, key).length > 0)).toEqual([]);
    expect(exported.split('REDACTED-KEY').length).toBeGreaterThan(3 * keys.length);
  });

  test('is not reported inside ciphertext', () => {
    const alphabet = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
    const texts = ['', '-', '_', '+', '/'].map(
      (joint, index) => `${randomText(SEED + index, 60, alphabet)}${joint}${keyOf(template, SEED).text}`,
    );
    expect(reported(printing(texts.join('\n')))).toEqual([]);
  });
});

test('no label or preview outside the transcript shows a key or a password', async () => {
  const key = keyOf('sk-ant-api03-{u93}AA', SEED);
  const password = randomText(SEED - 1, 16);
  const all = `DB_PASSWORD=${password} ${'-'.repeat(20)}${key.text}`;
  const times = [0, 1, 2].map((second) => ({ timestamp: `2026-01-14T10:00:0${second}Z` }));
  const call = { ...assistant('m', use('c', 'Bash', { command: all })), ...times[1] };
  const path = scratchFile(
    log([
      user(all, times[0]),
      call,
      result('c', times[2]),
      assistant('n', { type: 'text', text: 'Done.' }, { usage: { input_tokens: 200 } }),
      { type: 'summary', summary: all },
    ]),
    'run.jsonl',
  );
  const trace = new OpenTrace({ path });
  await trace.load();
  const { id } = await trace.inspect((inspection) => inspection.trace.calls[0]!);
  const options = { groupBy: 'tool', sortBy: 'order', failuresOnly: false };
  const [group] = await trace.query('tree', { options, key: null });
  const answers = [
    await new Catalog().latest({ scope: { folders: [dirname(path)], machine: null }, limit: 1 }),
    await trace.query('header', {}),
    await trace.query('overview', {}),
    await trace.query('hover', { id }),
    await trace.query('profile', {}),
    await trace.query('contextFlame', { by: 'tokens', zoom: [] }),
    await trace.query('prompts', { offset: 0, limit: 1 }),
    await trace.query('tree', { options, key: group?.key }),
  ].map((answer) => JSON.stringify(answer));
  trace.close();
  for (const answer of answers) {
    expect(answer).toContain('DB_PASSWORD=…');
    expect(leaksIn(answer, { bodies: [...key.bodies, password] })).toEqual([]);
  }
});

test('a key whose prefix grep has coloured is reported', () => {
  const { text } = keyOf('sk-ant-api03-{a60}', SEED);
  expect(reported(printing(`\x1b[01;31m\x1b[K${text.slice(0, 6)}\x1b[m\x1b[K${text.slice(6)}`))).toHaveLength(1);
});

describe('a private key', () => {
  const { lines, bodies } = privateKey(SEED);
  const each = (lead: (line: number) => string, of = lines): string =>
    of.map((line, index) => lead(index + 1) + line).join('\n');
  const withHeader = (...header: string[]): string[] => lines.toSpliced(1, 0, ...header, '');
  const FORMS: Record<string, unknown> = {
    'with line numbers': each((line) => `     ${line}→`),
    'from cat -n': each((line) => `     ${line}\t`),
    'from grep': each((line) => `deploy/example.pem${line === 1 ? `:${line}:` : `-${line}-`}`),
    'on removed lines': each(() => '-'),
    'on added lines': each(() => '+'),
    'in a comment': each(() => '# '),
    'with the header of an encrypted one': withHeader('Proc-Type: 4,ENCRYPTED', 'DEK-Info: AES-128-CBC,0A1B2C3D').join(
      '\n',
    ),
    'with an armour header': withHeader('Version: GnuPG v2', 'Comment: ci@example.invalid').join('\r\n'),
    'as a list in a text': JSON.stringify(lines, null, 2),
    'in JSON in a text': JSON.stringify({ pem: lines.join('\n') }).replaceAll('/', '\\/'),
    'as a list of lines': lines,
    'as the lines of a patch': { hunks: [{ lines: lines.map((line) => `+${line}`) }] },
    'as text blocks': lines.map((text) => ({ type: 'text', text })),
    'cut off, from grep': each((line) => `id.pem-${line}-`, lines.slice(0, 4)),
  };

  test.each(Object.entries(FORMS))('%s is reported once, and masked', async (_, output) => {
    const source = log([
      user('Go.'),
      assistant('m', use('c', 'Save', { output })),
      result('c', {}, { content: output }),
    ]);
    expect(reported(source)).toEqual([expect.stringContaining('a private key')]);
    expect(leaksIn(await redactedExports(source), { bodies })).toEqual([]);
  });

  test('is masked where only its end was printed', () => {
    expect(masked(lines.slice(2).join('\n'))).toBe(`[REDACTED-KEY]\n[REDACTED-KEY]\n${lines.at(-1)}`);
  });

  test('is not seen in code that names its header near a hash', () => {
    expect(reported(printing(`HEADER = "${lines[0]}"\nSHA = "${randomText(SEED, 64, '0123456789abcdef')}"`))).toEqual(
      [],
    );
  });
});

describe('a secret without a shape', () => {
  const value = `p${randomText(SEED, 15)}7`;

  test.each([
    'Authorization: Bearer §',
    'curl -H "Authorization: Basic §" -v',
    'send it as bearer § now',
    'Cookie: §\nAccept: */*',
    'postgres://app:§@db.invalid/shop',
    'redis://:§@cache:6379',
    'curl -s -u ci:§ https://site.invalid',
    'export AWS_SECRET_ACCESS_KEY=§ && make',
    'CLIENT_SECRET_2="§" make',
    '-SLACK_BOT_TOKEN=§',
    "  12→MAPS_API_KEY = '§'",
    '${DEPLOY_TOKEN:-§',
    'PGPASSWORD=§ psql',
    'db:\n  password: §\n  port: 5432',
    'X-Api-Key: §',
    'x-auth-token: §',
    '{"accessToken": "§", "expires": 60}',
    String.raw`{\"api_key\":\"§\"}`,
    'os.environ["HF_TOKEN"] = "§"',
    'token: str = "§"',
    'GET /v1?access_token=§&page=2',
    'login --password § --verbose',
    '<password>§</password>',
  ])('in %j is masked', (text) => {
    const secret = text.startsWith('Cookie') ? `sid=${value}; theme="dark"; a=b` : value;
    const [stored, hidden] = [secret, '[REDACTED]'].map((each) => text.replace('§', () => each));
    expect(masked(stored)).toBe(hidden);
    expect(maskSecrets(stored!)).not.toContain(value);
  });

  test('is masked whole with spaces, signs or dots in it', () => {
    expect(masked('DB_PASSWORD="two words" x')).toBe('DB_PASSWORD="[REDACTED]" x');
    expect(masked('DB_PASSWORD=a(b&c;d')).toBe('DB_PASSWORD=[REDACTED]');
    expect(masked('mysql://root:p@ss/w@db/x')).toBe('mysql://root:[REDACTED]@db/x');
    expect(masked(`got eyJ${value}.eyJ${value}.${value} back`)).toBe('got [REDACTED] back');
  });

  test('is masked as the value of a field, and each kind is told', async () => {
    const input = {
      env: { STRIPE_SECRET: value, PIN_PASSWORD: 20_240_517, HOME_PAGE: 'a' },
      headers: [{ name: 'Cookie', value }],
    };
    expect(masked(input)).toEqual({
      env: { STRIPE_SECRET: '[REDACTED]', PIN_PASSWORD: '[REDACTED]', HOME_PAGE: 'a' },
      headers: [{ name: 'Cookie', value: '[REDACTED]' }],
    });
    const source = log([user(`a://u:1${value}@h b://u:2${value}@h`), assistant('m', use('c', 'Fetch', input))]);
    const { said } = await exportPath(scratchFile(source), { form: 'atif', redact: true });
    expect(said).toBe('Masked 2 passwords in a URL, 2 values with a secret name.');
  });

  test.each([
    'max_tokens: 4096, input_tokens=12',
    'API_TOKEN=$API_TOKEN GH_TOKEN=${{ secrets.GH }}',
    'const accessToken = await login(); password: string; token = lexer.next()',
    'if (token == other) return',
    'the bearer of bad news',
    'http://localhost:8080/a@b git@host.invalid:a/b',
    'task-0123456789abcdef0123456789abcdef',
  ])('is not seen in %j', (text) => expect(masked(text)).toBe(text));
});

test.each([...BEFORE.filter((before) => !/[./\\]$/.test(before)), 'word\x1b[1m'])(
  'a home folder after %j is masked',
  (before) => {
    expect(masked(`${before}/home/quentin/app`)).not.toContain('quentin');
    expect(masked(`${before}C:\\Users\\quentin\\app`)).not.toContain('quentin');
  },
);

test.each([
  '--home-quentin-app',
  '12--home-quentin-app',
  '_-Users-quentin-app_',
  '%2fhome%2fquentin',
  'p=%3d%2fhome%2fquentin',
])('the name in %s is masked', (text) => expect(masked(text)).not.toContain('quentin'));
