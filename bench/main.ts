// Usage: npm run bench -- [CASE ...]. Prints a Markdown table, and exits with 1 if a target is missed.
import { availableParallelism, cpus, loadavg, totalmem } from 'node:os';
import { run, runScript } from '../scripts/lib/checkout';
import { messageOf } from '../src/protocol/errors';
import { catalog, compare } from './cases/across-runs';
import { check, documents } from './cases/check';
import { editor } from './cases/editor';
import { formats, spans } from './cases/formats';
import { limits } from './cases/limits';
import { many } from './cases/many';
import { others } from './cases/others';
import { append, overview, ruler, profile, search, timeline } from './cases/queries';
import { runsCache, runsTable } from './cases/runs-page';
import { scaling } from './cases/scaling';
import { markdownTable, type Row } from './table';

type Case = () => Iterable<Row> | AsyncIterable<Row>;

const USUAL: Record<string, Case> = {
  check,
  documents,
  spans,
  editor,
  append,
  overview,
  ruler,
  search,
  profile,
  timeline,
  catalog,
  compare,
};
/** These take minutes, need 4 GB more of disk, or install packages. */
const ON_REQUEST: Record<string, Case> = {
  formats,
  many,
  'runs-cache': runsCache,
  'runs-table': runsTable,
  scaling,
  limits,
  others,
};
const CASES = new Map(Object.entries({ ...USUAL, ...ON_REQUEST }));

function machine(): string {
  const cores = `${availableParallelism()} cores of ${cpus()[0]?.model.trim() ?? 'an unknown processor'}`;
  const system = `${process.platform} ${process.arch}, Node ${process.versions.node}`;
  return `${cores}, ${Math.round(totalmem() / 2 ** 30)} GB, ${system}; load ${loadavg()[0]?.toFixed(1)} at the start.`;
}

function chosenNames(): string[] {
  const asked = process.argv.slice(2);
  const names = asked.includes('all') ? [...CASES.keys()] : asked.length > 0 ? asked : Object.keys(USUAL);
  const unknown = names.find((name) => !CASES.has(name));
  if (unknown) throw new Error(`There is no case "${unknown}". Choose from: ${[...CASES.keys()].join(', ')}, all.`);
  return names;
}

runScript(async () => {
  const names = chosenNames();
  const description = machine();
  if (!run(process.execPath, ['scripts/build.mjs', '--release'])) throw new Error('The build failed.');
  const rows: Row[] = [];
  for (const name of names) {
    try {
      for await (const row of CASES.get(name)?.() ?? []) {
        console.error(`${row.name}: ${row.measured}`);
        rows.push(row);
      }
    } catch (error) {
      console.error(`The case "${name}" failed: ${messageOf(error)}`);
      rows.push({ name, measured: 'failed', target: { text: 'runs', isMet: false } });
    }
  }
  console.log(`\n${markdownTable(rows)}\n\n${description}`);
  if (rows.some(({ target }) => target?.isMet === false)) process.exitCode = 1;
});
