import { symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { EXPORT_FORMS } from '../../../src/core/export/outcome';
import { Redactor } from '../../../src/core/export/redaction/redactor';
import { callBlock, response, textBlock, thinkingBlock } from '../../support/anthropic-events';
import { assistant, log, result, use, user } from '../../support/claude-records';
import { exportPath, KEY, KEY_BODY } from '../../support/exports';
import { jsonLines, read, sampleText, scratchFile } from '../../support/traces';

const masked = (text: string, patterns?: string[]): unknown => new Redactor(patterns).value(text);

/** Every run of six characters, so that no part of a secret goes unnoticed. */
function piecesIn(text: string, secret: string): string[] {
  return Array.from({ length: secret.length - 5 }, (_, at) => secret.slice(at, at + 6)).filter((piece) =>
    text.includes(piece),
  );
}

test.each([
  ['cd /home/kim/app.', 'cd /home/USER/app.'],
  ['In /Users/kim.lee.', 'In /Users/USER.'],
  ['file:///home/jörg', 'file:///home/USER'],
  ['--- a/home/kim/x -I/home/kim', '--- a/home/USER/x -I/home/USER'],
  [String.raw`C:\Users\Kim Lee\app`, String.raw`C:\Users\USER\app`],
  [
    String.raw`{"p":"c:\\users\\kim\\a","q":"x\n\/home\/kim"}`,
    String.raw`{"p":"c:\\users\\USER\\a","q":"x\n\/home\/USER"}`,
  ],
  ['/mnt/c/Users/kim/a file:///c%3A/Users/kim/b', '/mnt/c/Users/USER/a file:///c%3A/Users/USER/b'],
  ['projects/-home-kim-app/1.jsonl', 'projects/-home-USER-app/1.jsonl'],
  ['C--Users-kim-app --Users-kim-app--', 'C--Users-USER-app --Users-USER-app--'],
  ['-Users-kim-lee-app is /Users/kim.lee/app', '-Users-USER-app is /Users/USER/app'],
  ['/home/kim and /backup/home/kim', '/home/USER and /backup/home/USER'],
])('the name in %s is masked', (text, expected) => {
  expect(masked(text)).toBe(expected);
});

test.each([
  'src/home/page.tsx',
  'https://site.invalid/home/index',
  'GET /users/42',
  '/Users/Shared/x',
  '--home-dir x',
  'my-home-page',
])('%s holds no name', (text) => expect(masked(text)).toBe(text));

test('a key is masked through colour codes, and a private key to its end', () => {
  expect(masked(`\x1b[31m${KEY.slice(0, 6)}\x1b[0m${KEY.slice(6)}`)).toBe('[REDACTED-KEY]');
  const [begin, end] = ['BEGIN', 'END'].map((word) => `-----${word} RSA PRIVATE KEY-----`);
  const numbered = [begin, KEY_BODY, KEY_BODY, 'Zq==', end].map((line, index) => `  ${index + 1}→${line}`);
  expect(masked(`${numbered.join('\n')} after`)).toBe('  1→[REDACTED-KEY] after');
  expect(masked(`${numbered.slice(0, 3).join('\n')}\n(cut)`)).toBe('  1→[REDACTED-KEY]\n(cut)');
});

test('overlapping finds are masked whole, and masked argument names stay apart', () => {
  expect(masked(`${KEY} tail`, ['ant', 'Nz ta'])).toBe('[REDACTED-KEY]il');
  expect(masked('abc', ['x*'])).toBe('abc');
  expect(new Redactor(['\\d{4}']).value({ 1234: 5678, 4321: 1 })).toEqual({
    '[REDACTED]': '[REDACTED]',
    '[REDACTED]-2': 1,
  });
});

test('a runaway pattern is stopped and named', () => {
  expect(() => masked(`${'a'.repeat(60)}!`, ['fine', '(a+)+$'])).toThrow(/"\(a\+\)\+\$".*backtracks/);
}, 30_000);

describe.each(EXPORT_FORMS)('in %s', (form) => {
  const redacted = (source: string, patterns?: string[]): ReturnType<typeof exportPath> =>
    exportPath(scratchFile(source), { form, redact: true, patterns });

  test('every field is masked, and only kinds and counts are told', async () => {
    const all = `${KEY} /home/quentin/app PROJECT-falcon`;
    const source = log([
      user(all, { cwd: all, gitBranch: all }),
      assistant('m', { type: 'thinking', thinking: all, signature: 'c2ln' }, { model: all }),
      assistant('m', use(all, all, { [all]: [{ deep: all }] }), { model: all }),
      result(all, {}, { content: all }),
      result(`lost ${all}`),
      { type: 'summary', summary: all },
      { type: all },
    ]);
    expect((await exportPath(scratchFile(source), { form })).text).toContain('quentin');
    const { text, said } = await redacted(source, ['PROJECT-\\w+']);
    expect(piecesIn(text, KEY_BODY)).toEqual([]);
    expect(text).not.toMatch(/quent|falc/i);
    expect(said).toBe('Masked 1 Anthropic API key, 1 home-folder name, 1 match of your patterns.');
  });

  test('a key split over fragments is masked', async () => {
    const pieces = KEY.match(/.{1,5}/g) ?? [];
    const blocks = [
      ...thinkingBlock(0, pieces),
      ...textBlock(1, pieces),
      ...callBlock(2, 'a', ['{"k":"', ...pieces, '"}']),
    ];
    const { text, said } = await redacted(jsonLines(response(blocks, 'tool_use')));
    expect(piecesIn(text, KEY_BODY)).toEqual([]);
    expect(text.match(/REDACTED-KEY/g)?.length).toBeGreaterThanOrEqual(3);
    expect(said).toBe('Masked 1 Anthropic API key.');
  });

  test('no half of a secret survives where a line is clipped', async () => {
    const own = 'OWN-k3j9x7q2w8e5r1t6y4u0';
    for (let padding = 20; padding < 310; padding += 9) {
      const long = `${'x'.repeat(padding)} ${KEY} ${own}`;
      const records = [user(long, { cwd: long }), assistant('m', use(long, long, { command: long })), user('On.')];
      const { text } = await redacted(log([...records, { type: 'summary', summary: long }]), ['OWN-\\w{20}']);
      expect([...piecesIn(text, KEY_BODY), ...piecesIn(text, own)]).toEqual([]);
    }
  });

  test("a finding's excerpt from the middle of a text gives nothing away", async () => {
    const source = sampleText('broken-run.json');
    expect(
      read(source)
        .findings.map(({ message }) => message)
        .join(),
    ).toContain('"the remainder disappears');
    const { text } = await redacted(source, ['\\w+ the remainder disappears']);
    expect(text).not.toContain('remainder disappears');
  });

  test('images are left out', async () => {
    const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'UElYRUxT' } };
    const { text, said } = await redacted(log([user([{ type: 'text', text: 'See.' }, image])]));
    expect(text).not.toContain('UElYRUxT');
    expect(said).toBe('Found nothing to mask. Left out 1 image.');
  });
});

test('ATIF does not make a key by joining two blocks of reasoning', async () => {
  const blocks = [...thinkingBlock(0, [KEY.slice(0, 12)]), ...thinkingBlock(1, [KEY.slice(12)])];
  const { text } = await exportPath(scratchFile(jsonLines(response(blocks))), { form: 'atif', redact: true });
  expect(piecesIn(text, KEY_BODY)).toEqual([]);
});

test("the config's patterns apply, and a mistake that may have cost one stops the export", async () => {
  const path = scratchFile(log([user('About ACME-42.')]));
  const withConfig = (config: string): ReturnType<typeof exportPath> => {
    writeFileSync(join(dirname(path), '.agent-trace.json'), config);
    return exportPath(path, { form: 'html', redact: true });
  };
  expect((await withConfig('{"redact": ["ACME-\\\\d+"], "rules": {"nonsense": "off"}}')).text).toContain(
    'About [REDACTED].',
  );
  for (const config of [
    '{"redact": ["("]}',
    '{"redacts": ["a"]}',
    '{"redact": "a"}',
    '{"redact": [',
    '{"redact": ["ACME"], "redact": []}',
  ]) {
    await expect(withConfig(config)).rejects.toThrow(/\.agent-trace\.json:1:\d+: .*Nothing was exported/);
  }
});

test('a pattern that opens with a run gets through one long word, and loses no match', () => {
  const email = '[\\w.+-]+@acme\\.example';
  const word = 'a'.repeat(600_000);
  expect(masked(`${word} kim@acme.examplelee@acme.example`, [email])).toBe(`${word} [REDACTED][REDACTED]`);
});

test('a config that is a link to nothing stops a redacted export', async () => {
  const path = scratchFile(log([user('About ACME-42.')]));
  symlinkSync('moved.json', join(dirname(path), '.agent-trace.json'));
  await expect(exportPath(path, { form: 'html', redact: true })).rejects.toThrow(
    /leads to no file.*Nothing was exported/,
  );
});
