import { createReadStream, statSync } from 'node:fs';
import { basename } from 'node:path';
import { Option } from 'commander';
import type { Trace } from '../core/model/trace';
import { Loader } from '../core/session/loader';
import { LIMITS } from '../core/source/limits';
import { causeOf, pastLimit, Refusal } from '../core/source/refusal';
import type { Input } from '../core/source/storage';
import { warn } from './output';
import { Progress } from './progress';

export interface TraceFlags {
  trace?: string;
  linked?: boolean;
}

export function traceOption(): Option {
  return new Option('--trace <id>', 'pick one trace of a file that holds several');
}

export function linkedOption(): Option {
  return new Option('--no-linked', 'leave out the files of sub-agents');
}

/** A pipe can't be read twice, so it is held in memory. */
export async function inputOf(path: string): Promise<Input> {
  if (path !== '-' && !statSync(path).isFIFO()) return { path };
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of (path === '-' ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > LIMITS.convertedBytes) throw pastLimit('Piped input', LIMITS.convertedBytes);
    chunks.push(chunk);
  }
  return { path, bytes: Buffer.concat(chunks) };
}

export function refusalOf(path: string, cause: string): Refusal {
  return new Refusal(`${path === '-' ? 'standard input' : path}: ${cause}`);
}

/** A mistake inside a config is a finding, but a file that an option names must at least be there. */
export function requireOptionFile(path: string | undefined, open: (path: string) => unknown): void {
  if (path === undefined) return;
  try {
    open(path);
  } catch (error) {
    throw refusalOf(path, causeOf(error));
  }
}

function warnOfDamage({ damage, tails }: Trace): void {
  const [first] = [...damage, ...tails.values()];
  if (!first) return;
  const { file, start } = first.at;
  const { line, column } = file.positions.at(start);
  warn(`${file.path}:${line}:${column}: the trace is damaged (${first.message}); all that can be read is shown.`);
}

/** For the commands that show a trace rather than judge it. */
export async function readTrace(path: string, flags: TraceFlags): Promise<Trace> {
  return (await readWith(path, flags)).trace;
}

export async function readWith(path: string, { trace: traceId, linked }: TraceFlags): Promise<Loader> {
  const progress = new Progress(basename(path));
  let loader: Loader;
  try {
    loader = new Loader(await inputOf(path), { traceId, linked });
    const steps = loader.read()[Symbol.iterator]();
    while (!steps.next().done) if (process.stderr.isTTY) progress.update(loader.progress);
  } catch (error) {
    throw refusalOf(path, causeOf(error));
  } finally {
    progress.end();
  }
  warnOfDamage(loader.trace);
  return loader;
}
