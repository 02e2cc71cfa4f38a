import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import * as esbuild from 'esbuild';

/** V8 tells a stale cache only by the length of its source, so none may outlive its bundle. @param {string} dist */
export function removeCodeCaches(dist) {
  const names = existsSync(dist) ? readdirSync(dist) : [];
  for (const name of names.filter((each) => each.endsWith('.cache'))) rmSync(path.join(dist, name), { force: true });
}

/** If it fails, the CLI merely starts slower. @param {string} root */
export function writeCodeCache(root) {
  const outfile = path.join(root, '.cache', 'write-code-cache.cjs');
  const entryPoints = [path.join(root, 'scripts', 'write-code-cache.ts')];
  esbuild.buildSync({ entryPoints, outfile, bundle: true, platform: 'node' });
  const samples = ['claude-code-session.jsonl', 'healthy-run.json', 'formats/codex.jsonl'];
  const args = [outfile, 'check', ...samples.map((name) => path.join('samples', name))];
  spawnSync(process.execPath, args, { cwd: root, stdio: 'ignore' });
}
