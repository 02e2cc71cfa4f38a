import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { RULES } from '../../../src/core/rules';
import { checked, textOf } from '../../support/runs';
import { underlined } from '../../support/traces';
import { CALL_CASES } from './cases/calls';
import { DEMAND_CASES } from './cases/demands';
import { ENDING_CASES } from './cases/endings';
import { RECORD_CASES } from './cases/records';
import { RESPONSE_CASES } from './cases/responses';

const ROOT = join(import.meta.dirname, '../../..');
const CASES = { ...RECORD_CASES, ...CALL_CASES, ...RESPONSE_CASES, ...DEMAND_CASES, ...ENDING_CASES };
const SHARED_FILES = ['checker.ts', 'finding.ts', 'index.ts', 'rule.ts'];
const manual = readFileSync(join(ROOT, 'docs/rules.md'), 'utf8');

test('the list, the files, the cases and the manual name the same rules', () => {
  const ids = RULES.map(({ id }) => id).sort();
  const files = readdirSync(join(ROOT, 'src/core/rules')).filter(
    (name) => name.endsWith('.ts') && !SHARED_FILES.includes(name),
  );
  expect(files.map((name) => name.replace('.ts', '')).sort()).toEqual(ids);
  expect(Object.keys(CASES).sort()).toEqual(ids);
  expect([...manual.matchAll(/^### (.*)/gm)].map(([, id]) => id).sort()).toEqual(ids);
});

describe.each(RULES)('$id', ({ id, severity, help }) => {
  const { fires = {}, quiet = {} } = CASES[id] ?? {};

  test('has firing cases, quiet cases, and its help in the manual', () => {
    expect(Object.keys(fires)).not.toHaveLength(0);
    expect(Object.keys(quiet)).not.toHaveLength(0);
    const entry = manual.split(/^##+ /m).find((section) => section.startsWith(`${id}\n`));
    for (const words of [`**${severity}**`, help.meaning, help.cause, help.fix]) expect(entry).toContain(words);
    expect(/^- Repair: (.*)/m.exec(entry ?? '')?.[1]).toBe(help.repair);
    expect(`${help.meaning} ${help.cause} ${help.fix}`).not.toMatch(/repair/i);
  });

  test.each(Object.entries(fires))(
    'fires on %s',
    (_, { trace, on, says = '', severity: ranked = severity, ...options }) => {
      const { findings } = checked(trace, options);
      expect(findings.map((finding) => [finding.rule, finding.severity, underlined(textOf(trace), finding)])).toEqual([
        [id, ranked, on],
      ]);
      expect(findings[0]?.message).toContain(says);
    },
  );

  test.each(Object.entries(quiet))('is quiet on %s', (_, { trace, ...options }) => {
    expect(checked(trace, options).findings.map(({ message }) => message)).toEqual([]);
  });
});
