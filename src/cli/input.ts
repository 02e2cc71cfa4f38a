import { createReadStream, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  type Input,
  isDoubtful,
  isFolder,
  LIMITS,
  type LoadedTrace,
  pastLimit,
  type ReadOptions,
  readTrace,
  type Trace,
} from '../core';
import { READING_WORDS } from '../core/display/words';
import { configOf, type TraceFlags } from './options';
import { warn } from './output';
import { Progress } from './progress';
import { nameOf, refusalOf, refusing } from './refusals';

/** Texts are read as they are printed, so `verify` refuses to go on once the file no longer holds them. */
export type ShownTrace = LoadedTrace & { verify: () => void };

export function isPiped(path: string): boolean {
  return path === '-' || statSync(path).isFIFO();
}

/** A pipe can't be read twice, so it is held in memory. */
export async function inputOf(path: string): Promise<Input> {
  if (!isPiped(path)) return { path };
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of (path === '-' ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > LIMITS.convertedBytes) throw pastLimit('Piped input', LIMITS.convertedBytes);
    chunks.push(chunk);
  }
  return { path, bytes: Buffer.concat(chunks) };
}

function warnOfDamage({ damage, tails }: Trace): void {
  const [first] = [...damage, ...tails.values()];
  if (!first) return;
  const { file, start } = first.at;
  const { line, column } = file.positions.at(start);
  warn(`${file.path}:${line}:${column}: the trace is damaged (${first.message}); all that can be read is shown.`);
}

export async function readPath(path: string, flags: TraceFlags, options: ReadOptions = {}): Promise<LoadedTrace> {
  const progress = new Progress(basename(path));
  const reading: ReadOptions = {
    ...options,
    ahead: join(__dirname, 'ahead.js'),
    traceId: flags.trace,
    linked: flags.linked,
    ...configOf(flags),
  };
  if (process.stderr.isTTY) reading.onProgress = (bytes) => progress.update(bytes);
  return readTrace(await inputOf(path), reading).finally(() => progress.end());
}

/** For the commands that show a trace. `check` reports damage as findings instead. */
export async function readToShow(path: string, flags: TraceFlags): Promise<ShownTrace> {
  if (path !== '-' && isFolder(path))
    throw refusalOf(path, 'This is a folder, not a file. "agent-trace runs" lists the runs in it.');
  const loaded = await readPath(path, flags).catch(refusing(path));
  warnOfDamage(loaded.trace);
  const { reading } = loaded.trace;
  if (isDoubtful(reading)) warn(`${nameOf(path)}: ${READING_WORDS[reading]?.meaning}`);
  const verify = (): void => {
    if (loaded.isRewritten())
      throw refusalOf(path, 'It was emptied or rewritten while it was read, so the output is incomplete.');
  };
  return Object.assign(loaded, { verify });
}
