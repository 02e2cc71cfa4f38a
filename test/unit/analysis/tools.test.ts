import { expect, test } from 'vitest';
import { toolUseOf } from '../../../src/core/analysis/tools';

const patch = '*** Begin Patch\n*** Add File: a.txt\n+a\n*** End Patch';

test.each<[string, unknown, object]>([
  ['Bash', { command: 'ls' }, { kind: 'shell', command: 'ls' }],
  ['shell', { command: ['bash', '-lc', 'ls | wc'] }, { kind: 'shell', command: 'ls | wc' }],
  ['shell', { command: ['rg', 'a b'] }, { kind: 'shell', command: "rg 'a b'" }],
  ['run_commands', { commands: ['cd lib', 'make all'] }, { kind: 'shell', command: 'cd lib\nmake all' }],
  ['run_command', { script: 'ls' }, { kind: 'shell', language: 'bash' }],
  ['code_execution', { code: 'print(1)' }, { kind: 'shell', language: 'python' }],
  ['exec', 'text(1)', { kind: 'shell', language: 'javascript' }],
  ['shell', { command: ['apply_patch', patch] }, { kind: 'patch', patch }],
  ['apply_patch', patch, { kind: 'patch', patch }],
  [
    'replace',
    { file_path: 'a', old_string: 'x', new_string: '' },
    { kind: 'edit', edits: [{ before: 'x', after: '' }] },
  ],
  ['MultiEdit', { file_path: 'a', edits: [{ old_string: 'x', new_string: 'y' }] }, { kind: 'edit', path: 'a' }],
  ['File', { action: 'write', path: 'a', content: '' }, { kind: 'write', path: 'a' }],
  ['str_replace_editor', { command: 'view', path: 'a' }, { kind: 'read', path: 'a' }],
  [
    'update_plan',
    { plan: [{ step: 'go', status: 'in_progress' }] },
    { kind: 'todo', items: [{ text: 'go', status: 'active' }] },
  ],
  ['mcp__docs__search', { query: 'x' }, { kind: 'search', query: 'x' }],
  ['Bash', '{"command": "l', { kind: 'other' }],
  ['dispatch_job', { path: 'jobs/nightly', input: 'all' }, { kind: 'other' }],
  ['credit_check', { path: 'a' }, { kind: 'other' }],
])('%s with %j', (name, input, action) => {
  expect(toolUseOf(name, input).action).toMatchObject(action);
});

test('arguments that the card leaves out are kept', () => {
  expect(toolUseOf('Bash', { command: 'ls', timeout: 5 }).rest).toEqual([['timeout', 5]]);
});
