import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import { layering } from './scripts/lib/layering.mjs';

const TEXT_STAYS_TEXT = 'Trace text is untrusted: build elements, never markup.';
const MARKUP_SINKS = '/^(innerHTML|outerHTML|insertAdjacentHTML|dangerouslySetInnerHTML)$/';

export default defineConfig(
  globalIgnores(['dist', '.cache', '.vscode-test', 'test-results', 'samples']),
  js.configs.recommended,
  tseslint.configs.recommendedTypeChecked,
  tseslint.configs.strict,
  {
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    plugins: { project: { rules: { layering } } },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-restricted-syntax': [
        'error',
        { selector: `MemberExpression[property.name=${MARKUP_SINKS}]`, message: TEXT_STAYS_TEXT },
        { selector: `MemberExpression[property.value=${MARKUP_SINKS}]`, message: TEXT_STAYS_TEXT },
        { selector: `Property[key.name=${MARKUP_SINKS}]`, message: TEXT_STAYS_TEXT },
        { selector: `JSXAttribute[name.name=${MARKUP_SINKS}]`, message: TEXT_STAYS_TEXT },
        {
          selector: "ImportDeclaration[source.value='zod'][importKind='value'] > ImportSpecifier[imported.name='z']",
          message: 'Write "import * as z": the named import bundles all of zod, which slows every start.',
        },
      ],
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  {
    files: ['src/**'],
    rules: { 'project/layering': 'error' },
  },
  {
    files: ['src/**'],
    ignores: ['src/webview/**'],
    rules: {
      // One tsconfig serves every layer, so the compiler alone would let DOM globals through.
      'no-restricted-globals': [
        'error',
        ...Object.keys(globals.browser)
          .filter((name) => !(name in globals.node))
          .map((name) => ({ name, message: 'Only the webview has a DOM.' })),
      ],
    },
  },
  {
    // A value from a trace can make `String` throw, so readers use `asString`.
    files: ['src/core/formats/**'],
    rules: { '@typescript-eslint/no-base-to-string': ['error', { checkUnknown: true }] },
  },
  {
    files: ['src/webview/**'],
    plugins: { 'react-hooks': { rules: reactHooks.rules } },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
  {
    // In a test, a wrong `!` is just a failing test.
    files: ['test/**'],
    rules: { '@typescript-eslint/no-non-null-assertion': 'off' },
  },
  {
    // Scripts that must run before `npm ci` are JavaScript, typed by JSDoc and checked by tsc.
    files: ['**/*.mjs'],
    languageOptions: { globals: globals.node },
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'off' },
  },
);
