// An extension that stands in for a chat. Tests in the extension host can't: there, VS Code says yes to every question.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { root } from '../../../../scripts/lib/checkout';

const MANIFEST = {
  name: 'tool-caller',
  publisher: 'test',
  version: '1.0.0',
  engines: { vscode: '^1.96.0' },
  main: 'main.js',
  contributes: { commands: [{ command: 'toolCaller.overview', title: 'Ask for the Overview of a File' }] },
};

/** Returns its folder. */
export function buildToolCaller(): string {
  const outdir = path.join(root, '.cache', MANIFEST.name);
  buildSync({ entryPoints: [path.join(__dirname, 'main.ts')], outdir, format: 'cjs' });
  writeFileSync(path.join(outdir, 'package.json'), JSON.stringify(MANIFEST));
  return outdir;
}
