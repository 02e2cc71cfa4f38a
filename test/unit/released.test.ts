// What was written against version 0.1.0, or saved by it, keeps working. The files and figures are that version's own.
import { describe, expect, test } from 'vitest';
import manifest from '../../package.json';
import { RULES } from '../../src/core';
import surface from '../released/0.1.0/surface.json';
import { cli } from '../support/cli';
import { readPath, readSample } from '../support/traces';

const SAVED = 'test/released/0.1.0';

function fieldsOf(value: unknown, at = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, `${at}[]`));
  if (typeof value !== 'object' || value === null) return [at];
  return Object.entries(value).flatMap(([key, member]) => [at, ...fieldsOf(member, at ? `${at}.${key}` : key)]);
}

describe('the surface', () => {
  const { commands, configuration, views, customEditors, languages } = manifest.contributes;

  test.each([
    ['commands', commands.map(({ command }) => command)],
    ['settings', Object.keys(configuration.properties)],
    [
      'views',
      [
        ...Object.values(views).flatMap((list) => list.map(({ id }) => id)),
        ...customEditors.map(({ viewType }) => viewType),
      ],
    ],
    ['languages', languages.map(({ id }) => id)],
    ['rules', RULES.map(({ id }) => id)],
  ] as const)('keeps its %s', (kind, present) => {
    expect(present).toEqual(expect.arrayContaining(surface[kind]));
  });

  test.each(Object.entries(surface.formats))('still reads %s as %s', (sample, id) => {
    expect(readSample(`formats/${sample}`).summary.format).toBe(id);
  });

  test.each(Object.entries(surface.flags))('keeps the flags of %s', (command, flags) => {
    expect(cli([command, '--help']).stdout.split(/[\s,]+/)).toEqual(expect.arrayContaining(flags));
  });

  test.each(surface.json)('keeps the fields and the exit status of $args.0', ({ args, status, fields }) => {
    const run = cli(args);
    expect(run.status).toBe(status);
    expect(fieldsOf(JSON.parse(run.stdout))).toEqual(expect.arrayContaining(fields));
  });
});

test('a saved config gives the same verdicts, and still redacts', () => {
  const flags = ['samples/healthy-run.json', '--config', `${SAVED}/config.json`];
  const { status, stdout } = cli(['check', ...flags, '--format', 'json']);
  const verdicts = 'held violated held violated held violated held held held violated'.split(' ');
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    files: [
      {
        findings: [268, 785, 941, 981, 1013].map((line) => ({ rule: 'declared-invariant', severity: 'warning', line })),
        invariants: verdicts.map((verdict) => ({ verdict })),
      },
    ],
  });
  const exported = (...more: string[]): string => cli(['export', ...flags, '--to', 'markdown', ...more]).stdout;
  expect(exported()).toContain('splitBill');
  expect(exported('--redact')).not.toContain('splitBill');
});

test('a saved ATIF export opens whole', () => {
  const { summary, findings } = readPath(`${SAVED}/export.atif.json`);
  expect(findings).toEqual([]);
  expect(summary).toMatchObject({
    format: 'atif',
    reading: 'exact',
    status: 'completed',
    durationMs: 27_328,
    waitingMs: 21_020,
    modelMs: 6202,
    toolMs: 920,
    rounds: 3,
    toolCalls: 2,
    reasoningChars: 83,
    usage: { inputTokens: 45_755, outputTokens: 169, cacheReadTokens: 44_588, cacheWriteTokens: 1155, costUsd: null },
  });
});
