// Usage: node scripts/build.mjs [cli|library|extension|worker|webview|comparison|runs ...] [--watch] [--release]
import { copyFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { parseArgs } from 'node:util';
import * as esbuild from 'esbuild';
import { removeCodeCaches, writeCodeCache } from './lib/code-cache.mjs';
import { thirdPartyNotices } from './lib/notices.mjs';

const root = path.dirname(import.meta.dirname);
const dist = path.join(root, 'dist');

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { watch: { type: 'boolean', default: false }, release: { type: 'boolean', default: false } },
});

/** Large libraries are bundles of their own, which the others load on first use. */
const APART = { prices: /^@pydantic\/genai-prices$/, 'cli-mcp': /^@modelcontextprotocol\/server/ };

/** @type {esbuild.Plugin} */
const librariesApart = {
  name: 'libraries-apart',
  setup(build) {
    for (const [name, filter] of Object.entries(APART))
      build.onResolve({ filter }, () => ({ path: `./${name}.js`, external: true }));
  },
};

/** @type {esbuild.BuildOptions} */
const forNode = {
  plugins: [librariesApart],
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  // jsonc-parser's `main` is a UMD file whose inner requires no bundler can follow.
  mainFields: ['module', 'main'],
};

/** @type {esbuild.BuildOptions} */
const forPage = {
  platform: 'browser',
  format: 'iife',
  // The Chromium inside VS Code 1.96.
  target: 'chrome128',
  loader: { '.ttf': 'file' },
  assetNames: '[name]',
  define: { 'process.env.NODE_ENV': flags.watch ? '"development"' : '"production"' },
};

/** @type {Record<string, { entry: string, options: esbuild.BuildOptions }>} */
const targets = {
  cli: { entry: 'src/cli/start.ts', options: { ...forNode, banner: { js: '#!/usr/bin/env node' } } },
  'cli-main': {
    entry: 'src/cli/main.ts',
    // `start.ts` runs it as a plain script, which has no `require` and no `import()` of its own.
    options: {
      ...forNode,
      banner: { js: '(function (require, __dirname) {' },
      footer: { js: '})' },
      supported: { 'dynamic-import': false },
    },
  },
  ahead: { entry: 'src/core/ahead/main.ts', options: forNode },
  'cli-mcp': { entry: 'src/cli/mcp-sdk.ts', options: { ...forNode, plugins: [] } },
  library: { entry: 'src/library/index.ts', options: forNode },
  prices: { entry: 'src/core/analysis/cost/price-data.ts', options: { ...forNode, plugins: [] } },
  extension: {
    entry: 'src/extension/extension.ts',
    // zod looks at `navigator`, and VS Code logs an error for any extension that does.
    options: { ...forNode, external: ['vscode'], define: { navigator: 'undefined' } },
  },
  worker: { entry: 'src/extension/worker/main.ts', options: forNode },
  webview: { entry: 'src/webview/main.tsx', options: forPage },
  comparison: { entry: 'src/webview/compare/main.tsx', options: forPage },
  runs: { entry: 'src/webview/runs/main.tsx', options: forPage },
};

/** @param {string} name @returns {esbuild.BuildOptions} */
function optionsFor(name) {
  const target = targets[name];
  if (!target) {
    console.error(`There is no build target "${name}". Choose from: ${Object.keys(targets).join(', ')}.`);
    process.exit(2);
  }
  return {
    absWorkingDir: root,
    entryPoints: { [name]: target.entry },
    outdir: dist,
    bundle: true,
    minify: flags.release,
    sourcemap: !flags.release,
    metafile: flags.release,
    logLevel: flags.watch ? 'info' : 'warning',
    ...target.options,
  };
}

const asked = positionals.length > 0 ? positionals : Object.keys(targets);
const hasCli = asked.some((name) => name.startsWith('cli'));
const needed = [
  ...(hasCli ? ['cli', 'cli-main', 'cli-mcp'] : []),
  ...(hasCli || asked.includes('worker') || asked.includes('library') ? ['prices', 'ahead'] : []),
];
const builds = [...new Set([...asked, ...needed])].map(optionsFor);
if (hasCli) removeCodeCaches(dist);

if (flags.watch) {
  for (const options of builds) await (await esbuild.context(options)).watch();
} else {
  // A release ships all of dist, so nothing from an earlier build may stay in it.
  if (flags.release) await rm(dist, { recursive: true, force: true });
  // esbuild has printed the errors already; its exception adds only a stack.
  const results = await Promise.all(builds.map((options) => esbuild.build(options))).catch(() => process.exit(1));
  if (hasCli) writeCodeCache(root);
  if (asked.includes('library')) {
    // One copy of the code serves both kinds of module.
    await writeFile(path.join(dist, 'library.mjs'), "export { openTrace, readRuns } from './library.js';\n");
    for (const name of ['library.d.ts', 'library.d.mts'])
      await copyFile(path.join(root, 'src/library/api.d.ts'), path.join(dist, name));
  }
  if (flags.release) {
    const bundled = results.flatMap((result) => Object.keys(result.metafile?.inputs ?? {}));
    const notices = thirdPartyNotices(bundled.map((file) => path.resolve(root, file)));
    await writeFile(path.join(dist, 'THIRD-PARTY-NOTICES.txt'), notices);
  }
}
