import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import hints from '../../../schemas/editor-hints.schema.json';
import { CONFIG_NAME, findConfig } from '../../../src/core/config/discovery';
import { hintsOf } from '../../../src/core/config/editor-hints';
import { configJsonSchema } from '../../../src/core/config/schema';
import { STARTER_CONFIG } from '../../../src/core/config/starter';
import { OpenTrace } from '../../../src/core/session/open-trace';
import { checked, conversation, textOf } from '../../support/runs';
import { scratchFolder, underlined } from '../../support/traces';

const schema = JSON.parse(
  readFileSync(join(import.meta.dirname, '../../../schemas/agent-trace.schema.json'), 'utf8'),
) as object;
const fitsSchema = new Ajv({ strict: false }).compile(schema);
const trace = conversation({});
const declaring = (entry: string): string => `// Ünïcode first\n{ "invariants": [${entry}, { "max_tool_calls": 5 }] }`;

test('the JSON Schema is current; "npm run schema" writes it', () => {
  expect(schema).toEqual(configJsonSchema());
});

test("the editor's schema is current, suggests the same, and refuses nothing", () => {
  expect(hints).toEqual(hintsOf(schema));
  expect(hints.properties.rules.properties['orphan-result'].examples).toContain('off');
  const faulty = {
    rule: 1,
    rules: { 'orphan-result': 'of' },
    invariants: [{ max_tool_call: 1 }, { never: 7 }, { max_rounds: -1 }],
    redact: 'a',
  };
  expect([fitsSchema(faulty), new Ajv({ strict: false }).validate(hints, faulty)]).toEqual([false, true]);
});

test.each([
  ['the starter', STARTER_CONFIG, 2],
  ['the starter with its examples taken up', STARTER_CONFIG.replace(/\/\/ (?=\{|"provider)/g, ''), 9],
  ['a config with a byte order mark', '\ufeff{ "invariants": [{ "max_tool_calls": 5 }] }', 1],
])('%s has no mistake', (_, config, count) => {
  const { findings, inspection } = checked(trace, { config });
  expect(findings.filter(({ rule }) => rule === 'invalid-invariant')).toEqual([]);
  expect(inspection.check.judgements.filter(({ source }) => source === 'declared')).toHaveLength(count);
  expect(fitsSchema(parse(config))).toBe(true);
});

test.each([
  ['{ "max_tool_call": 1 }', '"max_tool_call"', 'Did you mean "max_tool_calls"?'],
  ['{ "max_tool_calls": "1" }', '"1"', 'must be a number'],
  ['{ "max_tool_calls": -1 }', '-1', 'at least 0'],
  ['{ "never": { "tol": "Bash" } }', '"tol"', 'Did you mean "tool"?'],
  ['{ "never": { "status": "fine" } }', '"fine"', 'one of "ok"'],
  ['{ "each": { "tool": "Edit" } }', '"each"', 'needs "preceded_by" or "followed_by"'],
  ['{ "never": {}, "same": "path" }', '"same"', 'needs "each"'],
  ['{ "max_tool_calls": 1, "files": 7 }', '7', 'a string or a list of strings'],
  ['{ "message": "Hm" }', '{ "message": "Hm" }', 'declares nothing'],
  ['"never"', '"never"', 'must be an object'],
])('%s is a mistake in the config, and no pass', (entry, token, words) => {
  const config = declaring(entry);
  const { findings, inspection } = checked(trace, { config });
  expect(findings.map((finding) => [finding.rule, finding.location.path, underlined(config, finding)])).toEqual([
    ['invalid-invariant', CONFIG_NAME, token],
  ]);
  expect(findings[0]?.message).toContain(words);
  expect(inspection.check.judgements.slice(0, 2).map(({ verdict }) => verdict)).toEqual(['not-evaluated', 'held']);
  expect(fitsSchema(parse(config))).toBe(false);
});

test.each([
  [declaring('{ "never": { "input": "(" } }'), '"("', 'regular expression (unterminated group)'],
  [declaring('{ "max_tool_calls": 1, "files": "!" }'), '"!"', 'must be a glob'],
  [declaring('{ "max_tool_calls": 1, "files": ["runs/**", "!"] }'), '"!"', 'must be a glob'],
  ['{ "rules": { "repeated-calls": "off" } }', '"repeated-calls"', 'Did you mean "repeated-call"?'],
  ['{ "rules": { "repeated-call": "loud" } }', '"loud"', 'one of "off"'],
  ['{ "invariant": [] }', '"invariant"', 'Did you mean "invariants"?'],
  ['{ "rules": {} "invariants": [] }', '"invariants"', 'a comma is missing'],
  ['[]', '[]', 'must be an object'],
])('%s is reported on %s', (config, token, words) => {
  expect(checked(trace, { config }).findings.map((finding) => [underlined(config, finding), finding.message])).toEqual([
    [token, expect.stringContaining(words)],
  ]);
});

test('the nearest config counts, and else that of the workspace', () => {
  const [project, workspace] = [scratchFolder(), scratchFolder()];
  const path = join(project, 'runs/monday/trace.json');
  mkdirSync(join(project, 'runs'));
  for (const folder of [workspace, project, join(project, 'runs')]) {
    writeFileSync(join(folder, CONFIG_NAME), '{}');
    expect(findConfig(path, workspace)).toBe(join(folder, CONFIG_NAME));
  }
});

test('an open trace is checked again, but not read again, when its config comes, changes or goes', async () => {
  const folder = scratchFolder();
  const [path, configPath] = [join(folder, 'trace.json'), join(folder, CONFIG_NAME)];
  writeFileSync(path, textOf(trace));
  const open = new OpenTrace({ path });
  await open.load();
  const { generation } = open.state;
  const verdicts = async (): Promise<string[]> => {
    await open.refresh();
    return (await open.query('header', {})).invariants.map(({ verdict }) => verdict);
  };
  writeFileSync(configPath, '{ "invariants": [{ "max_tool_calls": 0 }] }');
  expect(await verdicts()).toEqual(['violated']);
  writeFileSync(configPath, '{ "invariants": [{ "max_tool_calls": 10 }] }');
  expect(await verdicts()).toEqual(['held']);
  rmSync(configPath);
  expect(await verdicts()).toEqual([]);
  expect(open.state.generation).toBe(generation);
  open.close();
});

test.each([
  ['{ "invariants": [{ "max_tool_calls": 0 }], "invariants": [] }', '"invariants"', 44],
  ['{ "invariants": [{ "max_tool_calls": 0, "max_tool_calls": 9 }] }', '"max_tool_calls"', 41],
])('a repeated name in %s is a mistake', (config, name, column) => {
  const [finding, ...others] = checked(trace, { config }).findings;
  expect([finding?.rule, underlined(config, finding!), finding?.location.column, others]).toEqual([
    'invalid-invariant',
    name,
    column,
    [],
  ]);
});

test('two violated invariants count as two', () => {
  const config = '{ "invariants": [{ "max_tool_calls": 0 }, { "eventually": { "tool": "Deploy" } }] }';
  expect(
    checked(trace, { config }).inspection.check.judgements.filter(({ verdict }) => verdict === 'violated'),
  ).toHaveLength(2);
});
