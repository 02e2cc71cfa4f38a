// `check` on a large file of each format. The files are made one at a time, as together they would take gigabytes.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { FORMATS } from '../../src/core/formats';
import { glance } from '../../src/core/session/recognise';
import { CACHE, MB } from '../files';
import { otlpDocument, otlpLog } from '../generators/otlp';
import { RECIPES } from '../generators/recipes';
import { repeatedSample } from '../generators/repeated';
import type { Row } from '../table';
import { raceFile } from './check';

const MAX_RATIO = 4;
const MAX_SPANS_MB = 300;
const SPANS = 100_000;
const PAIRS = 3;
const MEASURED_BY_OTHER_CASES = ['claude-code', 'codex', 'claux', 'otel'];

function rowOf(name: string, fileName: string, pieces: Iterable<string>, maxMb?: number): Row & { format?: string } {
  const file = path.join(CACHE, `large-${fileName}`);
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(file, [...pieces].join(''), { flush: true });
  try {
    const { ratio, peakBytes, measured } = raceFile(file, PAIRS);
    const text = maxMb ? `${MAX_RATIO}×; ${maxMb} MB` : `${MAX_RATIO}×`;
    const isMet = ratio <= MAX_RATIO && peakBytes <= (maxMb ?? Infinity) * MB;
    return { name: `\`check\`, ${name}`, measured, target: { text, isMet }, format: glance({ path: file })?.format };
  } finally {
    rmSync(file);
  }
}

export function* spans(): Iterable<Row> {
  yield rowOf('100,000 OTLP spans of one trace', 'otlp.jsonl', otlpLog(SPANS), MAX_SPANS_MB);
  yield rowOf('the same as one document', 'otlp.json', otlpDocument(SPANS), MAX_SPANS_MB);
  yield rowOf('100,000 OTLP spans, 11 to a trace', 'otlp.jsonl', otlpLog(SPANS, 11), MAX_SPANS_MB);
}

export function* formats(): Iterable<Row> {
  const uncovered = new Set(FORMATS.map(({ id }) => id).filter((id) => !MEASURED_BY_OTHER_CASES.includes(id)));
  for (const [sample, recipe] of Object.entries(RECIPES)) {
    const pieces = repeatedSample(sample, recipe, 100 * MB);
    const row = rowOf(`\`${sample}\` repeated to 100 MB`, sample.replace(/\.sse$/, '.jsonl'), pieces);
    uncovered.delete(row.format ?? '');
    yield row;
  }
  yield { name: 'Formats with no large file', measured: [...uncovered].join(', ') };
}
