import path from 'node:path';
import { Linter } from 'eslint';
import tseslint from 'typescript-eslint';
import { describe, expect, it } from 'vitest';
import { layering } from '../../scripts/lib/layering.mjs';

function objections(file: string, code: string): (string | null)[] {
  const config: Linter.Config = {
    files: ['**/*.{ts,tsx}'],
    languageOptions: { parser: tseslint.parser },
    plugins: { project: { rules: { layering } } },
    rules: { 'project/layering': 'error' },
  };
  return new Linter().verify(code, config, path.resolve('src', file)).map((message) => message.ruleId);
}

describe('the layering rule', () => {
  it.each([
    ['core/formats/deep/a.ts', "import '../../model/b'"],
    ['core/session/a.ts', "import '../formats/b'"],
    ['extension/a.ts', "import 'vscode'"],
    ['webview/a.tsx', "import type { B } from '../core/views/b'"],
    ['webview/a.tsx', "import '../core/display/b'"],
    ['webview/toolkit.tsx', "import '@vscode/webview-ui-toolkit/react'"],
  ])('lets %s %s', (file, code) => {
    expect(objections(file, code)).toEqual([]);
  });

  it.each([
    ['core/source/a.ts', "import type { B } from '../model/b'"],
    ['core/rules/deep/a.ts', "export * from '../../formats/b'"],
    ['core/views/a.ts', "import('../formats/b')"],
    ['core/session/a.ts', "import 'vscode'"],
    ['extension/worker/a.ts', "import 'vscode'"],
    ['webview/a.tsx', "import { b } from '../core/views/b'"],
    ['webview/a.tsx', "import 'zod'"],
    ['webview/a.tsx', "import '@vscode/webview-ui-toolkit/react'"],
  ])('stops %s: %s', (file, code) => {
    expect(objections(file, code)).toEqual(['project/layering']);
  });
});
