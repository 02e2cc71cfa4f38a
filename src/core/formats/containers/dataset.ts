// One conversation a line or an element, as in files for fine-tuning. Rows that start alike are still separate.
import { runAtOnce } from '../../slices';
import type { Head } from '../../source/head';
import { isObject, type Node, valueAt } from '../../source/node';
import { dialectOf } from '../dialects';
import type { Dialect } from '../dialects/dialect';
import { plainChatDialect } from '../dialects/openai-chat';
import type { Format } from '../format';
import { isMessageList, labelOf, RenamedRequest } from './history';
import { readRequest } from './request';
import { describeRun, ownIdOf, Runs } from './runs';

const LIST_KEYS = ['messages', 'conversations', 'conversation', 'contents'];
/** Only a request has these. */
const REQUEST_KEYS = ['model', 'max_tokens', 'stream'];
const MODEL_ROLES = new Set<unknown>(['assistant', 'model']);
const DECLARATION = /^(?:tools|functions|system\w*|tool_?config)$/i;

interface Listed {
  /** Null for a row that is nothing but the list. */
  key: string | null;
  list: unknown[];
  dialect: Dialect;
}

function listIn(row: unknown): Listed | undefined {
  for (const key of valueAt(row, 0, 'role') ? [null] : LIST_KEYS) {
    const list = key === null ? row : valueAt(row, key);
    if (!Array.isArray(list)) continue;
    const dialect = dialectOf(list) ?? dialectOf(row) ?? (isMessageList(list) ? plainChatDialect : undefined);
    if (dialect) return { key, list, dialect };
  }
  return undefined;
}

function extendsLast({ list }: Listed, index: number, all: readonly Listed[]): boolean {
  const before = all[index - 1]?.list ?? [];
  return (
    list.length > before.length && JSON.stringify(list[before.length - 1]) === JSON.stringify(before.at(-1) ?? null)
  );
}

/** In a log, each request names its model, or else ends before the model's turn and grows or is answered. */
function isDataset({ layout, records }: Head): boolean {
  if (layout === 'lines' && listIn(records[0])?.key === null) return true;
  const rows = records.filter(isObject);
  const lists = layout === 'lines' || layout === 'array' ? rows.flatMap((row) => listIn(row) ?? []) : [];
  if (lists.length === 0 || lists.length * 2 < rows.length) return false;
  if (lists.every(({ key }) => key?.startsWith('conversation'))) return true;
  if (rows.some((row) => REQUEST_KEYS.some((key) => key in row))) return false;
  if (lists.some(({ list }) => MODEL_ROLES.has(valueAt(list.at(-1), 'role')))) return true;
  return lists.length > 1 && lists.length === rows.length && !lists.some(extendsLast);
}

function readRow(runs: Runs, row: Node): void {
  if (row.value === undefined) return;
  const found = listIn(row.value);
  const id = runs.nextId(ownIdOf(row));
  if (!found) {
    runs.start({ id, label: 'No conversation' }, row)?.builder.unknown(row, 'Unknown record');
    return;
  }
  const { dialect } = found;
  const list = found.key === null ? row : row.at(found.key);
  const request = new RenamedRequest(row, list, dialect);
  const run = runs.start({ id, label: labelOf(request, dialect), ...describeRun(row) }, list);
  if (!run) return;
  const { builder } = run;
  const isAnswered = dialect.holdsResponse(request);
  const reader = run.readerOf(dialect);
  const last = list.at(Array.isArray(list.value) ? list.value.length - 1 : 0);
  // Most rows are transcripts, which no provider is sent.
  const isRequest = row.at('model').exists && !dialect.isFromModel(last);
  runAtOnce(isRequest ? readRequest(builder, reader, dialect, request) : reader.request(request, 0));
  if (isAnswered) runAtOnce(reader.response(request));
  // A row may end on a call, to teach just that.
  builder.turn.resultsNotRecorded();
  for (const key of isAnswered ? [] : request.keys)
    if (key !== found.key && !DECLARATION.test(key)) builder.passOver(row.at(key));
}

export const dataset: Format = {
  id: 'dataset',
  label: 'Dataset of conversations',
  traits: { cacheAccounting: 'unknown' },
  recognise: isDataset,
  // Rows of text alone are more often prompts than runs.
  opensItself: ({ records }) => records.some((row) => (listIn(row)?.dialect ?? plainChatDialect) !== plainChatDialect),
  readRecords({ builder }) {
    const runs = new Runs(builder);
    return { record: (row) => readRow(runs, row) };
  },
};
