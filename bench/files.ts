// The generated files, which are kept between runs.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { claudeCodeLog } from './generators/claude-code';
import { plainClaudeLog } from './generators/claude-plain';
import { clauxDocument } from './generators/claux';
import { codexLog } from './generators/codex';
import { homeMadeLog } from './generators/home-made';
import { stepsLog } from './generators/steps';

export const MB = 1e6;
export const CACHE = path.join(tmpdir(), 'agent-trace-bench');

const FILES = {
  'claude-150kb.jsonl': { bytes: 0.15 * MB, generate: claudeCodeLog },
  'claude-100mb.jsonl': { bytes: 100 * MB, generate: claudeCodeLog },
  'claude-1gb.jsonl': { bytes: 1000 * MB, generate: claudeCodeLog },
  'claude-1900mb.jsonl': { bytes: 1900 * MB, generate: claudeCodeLog },
  'claude-plain-100mb.jsonl': { bytes: 100 * MB, generate: plainClaudeLog },
  'claude-plain-1gb.jsonl': { bytes: 1000 * MB, generate: plainClaudeLog },
  'codex-100mb.jsonl': { bytes: 100 * MB, generate: codexLog },
  'codex-1900mb.jsonl': { bytes: 1900 * MB, generate: codexLog },
  'home-made-100mb.jsonl': { bytes: 100 * MB, generate: homeMadeLog },
  'claux-100mb.json': { bytes: 100 * MB, generate: clauxDocument },
  'claux-600mb.json': { bytes: 600 * MB, generate: clauxDocument },
  'steps-50000.jsonl': { bytes: 30 * MB, generate: () => stepsLog(50_000) },
  'steps-250000.jsonl': { bytes: 140 * MB, generate: () => stepsLog(250_000) },
};

export type FileName = keyof typeof FILES;

/** Named after the generators' source, so that a change to them makes the files anew. */
export function currentFolder(): string {
  const source = path.join(__dirname, 'generators');
  const hash = createHash('sha256');
  for (const name of fs.readdirSync(source).sort()) hash.update(fs.readFileSync(path.join(source, name)));
  const current = `files-${hash.digest('hex').slice(0, 8)}`;
  fs.mkdirSync(path.join(CACHE, current), { recursive: true });
  for (const name of fs.readdirSync(CACHE)) {
    if (name.startsWith('files-') && name !== current) fs.rmSync(path.join(CACHE, name), { recursive: true });
  }
  return path.join(CACHE, current);
}

export function generated(name: FileName): string {
  const { bytes, generate } = FILES[name];
  const file = path.join(currentFolder(), name);
  if (fs.existsSync(file)) return file;
  const { bavail, bsize } = fs.statfsSync(CACHE);
  if (bavail * bsize < bytes * 1.5) throw new Error(`${CACHE} has too little free space for ${name}.`);
  console.error(`Generating ${file}`);
  const descriptor = fs.openSync(`${file}.part`, 'w');
  for (const piece of generate(bytes)) fs.writeFileSync(descriptor, piece);
  // Otherwise the system writes it out during the measurements.
  fs.fsyncSync(descriptor);
  fs.closeSync(descriptor);
  fs.renameSync(`${file}.part`, file);
  return file;
}

/** Lends a file to be appended to, and cuts it back afterwards. Meanwhile it is out of the cache, in case the run dies. */
export async function borrowed<T>(name: FileName, use: (file: string) => Promise<T>): Promise<T> {
  const home = generated(name);
  const file = path.join(path.dirname(home), `growing-${name}`);
  const { size } = fs.statSync(home);
  fs.renameSync(home, file);
  try {
    return await use(file);
  } finally {
    fs.truncateSync(file, size);
    fs.renameSync(file, home);
  }
}
