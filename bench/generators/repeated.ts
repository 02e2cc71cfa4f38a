// Makes a large file of any format out of its synthetic sample, by repeating the sample's records.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../../scripts/lib/checkout';
import { type Body, readBody } from '../../src/core/model/body';
import type { Call } from '../../src/core/model/events';
import { loadTrace } from '../../src/core/session/loader';
import { valueAt } from '../../src/core/source/json';
import { Random } from './random';
import { Text } from './text';

export interface Recipe {
  /** In a document, the path to the list that is repeated. */
  list?: string[];
  /** How many records open the file, and how many close it. They are written once. */
  opening?: number;
  closing?: number;
  /** Members that copies would contradict, such as totals. */
  without?: string[];
  /** Words of a result that is stored in pieces, or inside another text. */
  result?: string;
}

const ID_KEY = /(?:^|_)(?:id|uuid)$|[a-z](?:Id|ID|Uuid)$|^(?:cause|order)$/;
const LASTING_ID_KEY = /session|thread|model|provider|project/i;
const ISO_TIME = /^\d{4}-\d\d-\d\dT[\d:.]+(?:Z|\+00:00)?$/;
const MS_PER_COPY = 120_000;
const GAP = '"the repeated records"';

function leavesOf(value: unknown, key = ''): [key: string, leaf: unknown][] {
  if (typeof value !== 'object' || value === null) return [[key, value]];
  return Object.entries(value).flatMap(([name, member]) => leavesOf(member, name));
}

function textsIn(bodies: (Body | null)[]): Set<unknown> {
  const leaves = bodies.flatMap((body) => leavesOf(readBody(body)));
  return new Set(leaves.filter(([key]) => !/type|status|name|id$/i.test(key)).map(([, leaf]) => leaf));
}

/** Counts of seconds, milliseconds and nanoseconds since 1970 are told by their size. */
function later(value: unknown, ms: number): unknown {
  if (typeof value === 'string') return ISO_TIME.test(value) ? new Date(Date.parse(value) + ms).toISOString() : value;
  const unit = typeof value === 'number' && [1e-3, 1, 1e6].find((each) => Math.floor(value / each / 1e12) === 1);
  return unit ? value + ms * unit : value;
}

/** Each copy has fresh ids and arguments, later times, and results of a few kilobytes, and continues the one before it. */
function* copiesOf(records: unknown[], calls: Call[], words?: string): Iterable<string> {
  const [inputs, results] = [textsIn(calls.map(({ input }) => input)), textsIn(calls.map(({ output }) => output))];
  const random = new Random(11);
  const text = new Text(random);
  const isId = (key: string): boolean => ID_KEY.test(key) && !LASTING_ID_KEY.test(key);
  const ids = new Set(leavesOf(records).flatMap(([key, leaf]) => (isId(key) && !/^parent/.test(key) ? [leaf] : [])));
  const numbers = new Set(
    records.map((record) => valueAt(record, 'step_id') ?? valueAt(record, 'order') ?? valueAt(record, 'id')),
  );
  const stride = Math.max(...[...numbers].map(Number)) - Math.min(...[...numbers].map(Number)) + 1 || 0;
  const lastId = valueAt(records.at(-1), 'id');
  for (let copy = 0; ; copy++) {
    const padding = text.output(random.between(1000, 7000));
    const renewed = (key: string, value: unknown): unknown => {
      if (typeof value === 'number' && isId(key)) return value + copy * stride;
      if (typeof value !== 'string') return later(value, copy * MS_PER_COPY);
      if (ids.has(value) && (isId(key) || value.length > 4)) return `${value}-${copy}`;
      if (key === 'parentId' && copy > 0) return `${String(lastId)}-${copy - 1}`;
      if (value && inputs.has(value))
        return value.startsWith('{"') ? `{"copy":${copy},${value.slice(1)}` : `${value}${copy}`;
      if (words && value.includes(words))
        return value.replace(words, () => words + JSON.stringify(padding).slice(1, -1));
      return value && results.has(value) ? `${value}\n${padding}` : later(value, copy * MS_PER_COPY);
    };
    for (const record of records) yield JSON.stringify(record, renewed);
  }
}

/** About `bytes` long. A stream of server-sent events becomes the JSON Lines of its data. */
export function* repeatedSample(sample: string, recipe: Recipe, bytes: number): Iterable<string> {
  const { list = [], opening = 0, closing = 0, without = [] } = recipe;
  const file = path.join(root, 'samples', 'formats', sample);
  const parse = (json: string): unknown =>
    JSON.parse(json, (key, value: unknown) => (without.includes(key) ? undefined : value));
  const stored = readFileSync(file, 'utf8');
  const isLines = /\.(?:jsonl|sse)$/.test(sample);
  const whole = isLines ? stored.match(/(?<=^(?:data: )?)\{.*/gm)?.map(parse) : parse(stored);
  const records = valueAt(whole, ...list);
  if (!Array.isArray(records)) throw new Error(`${sample} has no list at "${list.join('.')}".`);

  const repeated = records.splice(opening, records.length - opening - closing, JSON.parse(GAP));
  const frame = isLines ? records.map((record) => `${JSON.stringify(record)}\n`).join('') : JSON.stringify(whole);
  const [before = '', after = ''] = frame.split(GAP);
  yield before;
  let [written, count] = [0, 0];
  for (const record of copiesOf(repeated, loadTrace({ path: file }).calls, recipe.result)) {
    if (count % repeated.length === 0 && written >= bytes) break;
    yield count++ === 0 ? record : `${isLines ? '\n' : ','}${record}`;
    written += record.length;
  }
  yield after;
}
