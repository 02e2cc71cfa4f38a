import path from 'node:path';
import { Linter } from 'eslint';
import tseslint from 'typescript-eslint';
import { describe, expect, it } from 'vitest';
import { layering } from '../../scripts/lib/layering.mjs';

function objections(file: string, code: string): string[] {
  const config: Linter.Config = {
    files: ['**/*.{ts,tsx}'],
    languageOptions: { parser: tseslint.parser },
    plugins: { project: { rules: { layering } } },
    rules: { 'project/layering': 'error' },
  };
  return new Linter().verify(code, config, path.resolve('src', file)).map((message) => message.message);
}

describe('the layering rule', () => {
  it.each([
    ['core/formats/deep/a.ts', "import '../../model/b'"],
    ['core/session/a.ts', "import '../formats/b'"],
    ['extension/a.ts', "import 'vscode'"],
    ['webview/a.tsx', "import type { B } from '../core/views/b'"],
    ['webview/a.tsx', "import '../core/display/b'"],
    ['webview/toolkit.tsx', "import '@vscode/webview-ui-toolkit/react'"],
    ['cli/a.ts', "import '../core'"],
    ['core/source/disk.ts', "import 'node:fs'"],
    ['core/views/words.ts', "import type { B } from './b'"],
  ])('lets %s %s', (file, code) => {
    expect(objections(file, code)).toEqual([]);
  });

  it.each([
    ['core/source/a.ts', "import type { B } from '../model/b'", 'core/source may import only'],
    ['core/display/a.ts', "import type { B } from '../views/b'", 'core/display may import only'],
    ['core/rules/a.ts', "type B = import('../views/b').B", 'core/rules may import only'],
    ['core/rules/deep/a.ts', "export * from '../../formats/b'", 'core/rules may import only'],
    ['core/analysis/a.ts', "import '../views/b'", 'core/analysis may import only'],
    ['core/views/a.ts', "import('../formats/b')", 'core/views may import only'],
    ['core/session/a.ts', "import '../export/b'", 'core/session may import only'],
    ['core/export/a.ts', "import '..'", 'core/export may import only'],
    ['cli/a.ts', "import type { B } from '../core/model/b'", 'cli may import only'],
    ['extension/worker/a.ts', "import '../../core/session/b'", 'extension/worker may import only'],
    ['core/unlisted/a.ts', 'export {}', 'in no layer'],
    ['unlisted/a.ts', 'export {}', 'in no layer'],
    ['core/export/a.ts', "import 'node:fs/promises'", 'touches the file system'],
    ['core/source/a.ts', "import 'fs'", 'touches the file system'],
    ['core/session/a.ts', "import 'vscode'", 'Only the extension host'],
    ['extension/worker/a.ts', "import 'vscode'", 'Only the extension host'],
    ['webview/a.tsx', "import { b } from '../core/views/b'", 'webview may import only'],
    ['core/views/words.ts', "import { b } from './b'", 'The webview bundles this file'],
    ['webview/a.tsx', "import 'zod'", "out of the webview's bundle"],
    ['webview/a.tsx', "import '@vscode/webview-ui-toolkit/react'", 'archived upstream'],
  ])('stops %s: %s', (file, code, reason) => {
    expect(objections(file, code)).toEqual([expect.stringContaining(reason)]);
  });

  it('stops a circle, of types too, and names its files', () => {
    expect(objections('core/analysis/files/patch.ts', "import type { Touch } from './touches'")).toEqual([
      'This import closes a circle: core/analysis/files/patch → core/analysis/files/touches → core/analysis/files/operation → core/analysis/files/patch.',
    ]);
  });
});
