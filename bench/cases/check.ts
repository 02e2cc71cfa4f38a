import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type FileName, generated, MB } from '../files';
import { HOME_MADE_CONFIG } from '../generators/home-made';
import { median, medianRatio, type Run, runBaseline, runCheck } from '../measure';
import { duration, megabytes, type Row, times } from '../table';

const MAX_CLAUDE_RATIO = 1.8;
const MAX_CODEX_RATIO = 2.8;
const MAX_DOCUMENT_RATIO = 2.5;
const MAX_MAPPED_RATIO = 3;
const MAX_MEMORY_SHARE = 0.6;

interface Race {
  ratio: number;
  peakBytes: number;
  basePeakBytes: number;
  measured: string;
}

function race(name: FileName, pairs: number): Race {
  return raceFile(generated(name), pairs);
}

export function raceFile(file: string, pairs: number): Race {
  // Brings the file into the system's cache.
  runBaseline(file);
  const runs = Array.from({ length: pairs }, () => ({ base: runBaseline(file), ours: runCheck(file) }));
  const all = (side: 'base' | 'ours', field: keyof Run): number[] => runs.map((run) => run[side][field]);
  const ratioOf = (field: keyof Run): number => medianRatio(all('ours', field), all('base', field));
  const peakBytes = Math.max(...all('ours', 'peakBytes'));
  const basePeakBytes = median(all('base', 'peakBytes'));
  const time = `${duration(median(all('ours', 'ms')))} against ${duration(median(all('base', 'ms')))}`;
  const memory = `${megabytes(peakBytes)} against ${megabytes(basePeakBytes)}`;
  const ratios = runs.map(({ base, ours }) => ours.ms / base.ms);
  const range = `${times(Math.min(...ratios))} to ${times(Math.max(...ratios))}`;
  const measured = `${times(ratioOf('ms'))} (${range}; ${time}; CPU ${times(ratioOf('cpuMs'))}); ${memory}`;
  return { ratio: ratioOf('ms'), peakBytes, basePeakBytes, measured };
}

function logRow(name: string, { ratio, peakBytes, measured }: Race, maxRatio: number, maxMb: number): Row {
  const isMet = ratio <= maxRatio && peakBytes <= maxMb * MB;
  return { name: `\`check\`, ${name}`, measured, target: { text: `${maxRatio}×; ${maxMb} MB`, isMet } };
}

export function* check(): Iterable<Row> {
  yield logRow('100 MB Claude Code log', race('claude-100mb.jsonl', 9), MAX_CLAUDE_RATIO, 200);
  yield logRow('1 GB Claude Code log', race('claude-1gb.jsonl', 3), MAX_CLAUDE_RATIO, 350);
  yield logRow('100 MB Claude Code log of 4 kB results', race('claude-plain-100mb.jsonl', 9), MAX_CLAUDE_RATIO, 200);
  yield logRow('1 GB Claude Code log of 4 kB results', race('claude-plain-1gb.jsonl', 3), MAX_CLAUDE_RATIO, 350);
  yield logRow('100 MB Codex log of short records', race('codex-100mb.jsonl', 5), MAX_CODEX_RATIO, 200);

  writeFileSync(
    join(dirname(generated('home-made-100mb.jsonl')), '.agent-trace.json'),
    JSON.stringify(HOME_MADE_CONFIG),
  );
  const { ratio, measured } = race('home-made-100mb.jsonl', 5);
  yield {
    name: '`check`, 100 MB mapped log',
    measured,
    target: { text: `${MAX_MAPPED_RATIO}×`, isMet: ratio <= MAX_MAPPED_RATIO },
  };
}

export function* documents(): Iterable<Row> {
  const { ratio, peakBytes, basePeakBytes, measured } = race('claux-100mb.json', 5);
  yield {
    name: '`check`, 100 MB `claux` document of tiny fragments',
    measured,
    target: {
      text: `${MAX_DOCUMENT_RATIO}×; ${MAX_MEMORY_SHARE * 100}% of its memory`,
      isMet: ratio <= MAX_DOCUMENT_RATIO && peakBytes <= basePeakBytes * MAX_MEMORY_SHARE,
    },
  };
  const run = runCheck(generated('claux-600mb.json'));
  yield {
    name: '`check`, 600 MB `claux` document',
    measured: `${duration(run.ms)}; ${megabytes(run.peakBytes)}`,
    // A run that fails has thrown.
    target: { text: 'opens', isMet: true },
  };
}
