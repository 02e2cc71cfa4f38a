// The check of one file, as any thread does it.
import { isMainThread } from 'node:worker_threads';
import {
  causeOf,
  checkTrace,
  type FileReport,
  type FoundFile,
  isTrace,
  type Job,
  Refusal,
  reportsOf,
} from '../../core';
import { isPiped, readPath } from '../input';
import { configOf, type TraceFlags } from '../options';

export interface CheckSettings extends TraceFlags {
  against?: string;
  format: string;
}

export type Checked =
  | { kind: 'trace'; reports: FileReport[]; linked: string[] }
  | { kind: 'unreadable'; reason: string; isTrace: boolean }
  /** Only the main thread can read what is `piped`. */
  | { kind: 'other' | 'piped' };

async function checkFile({ path: found, isNamed }: FoundFile, settings: CheckSettings): Promise<FileReport[]> {
  const { against } = settings;
  // Bare, that name would mean standard input.
  const path = found === '-' && !isNamed ? './-' : found;
  const loaded = await readPath(path, settings, { against });
  if (isNamed && against !== undefined && !loaded.trace.traits.scripted) {
    throw new Refusal('--against judges a conformance case, and this is none.');
  }
  return reportsOf(await checkTrace(loaded, configOf(settings)), settings.format === 'text');
}

export const CHECK_JOB: Job<FoundFile, CheckSettings, Checked> = {
  name: 'check',
  async run(file, settings) {
    let passedOver: Checked = { kind: 'other' };
    const onUnreadable = (_: string, reason: string): void =>
      void (passedOver = { kind: 'unreadable', reason, isTrace: false });
    if (!file.isNamed && !isTrace(file.path, { onUnreadable, ...configOf(settings) })) return passedOver;
    try {
      if (file.isNamed && isPiped(file.path) && !isMainThread) return { kind: 'piped' };
      const reports = await checkFile(file, settings);
      return { kind: 'trace', reports, linked: reports.slice(1).map(({ path }) => path) };
    } catch (error) {
      return { kind: 'unreadable', reason: causeOf(error), isTrace: true };
    }
  },
};
