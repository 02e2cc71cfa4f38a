// The input and the results of a provider's batch API: one request a line, each with the id that its sender chose.
import { oneLine } from '../../display/text';
import { runAtOnce } from '../../slices';
import { documentOf } from '../../source/document';
import { isObject, type Node, stringAt, valueAt } from '../../source/node';
import type { Dialect } from '../dialects/dialect';
import { plainChatDialect } from '../dialects/openai-chat';
import type { Format } from '../format';
import { firstAt, firstPathIn, type Path } from '../shared/nodes';
import { dialectOfExchange, dialectOfReply, readFailure, readReply } from './exchange';
import { isMessageList, labelOf } from './history';
import { readRequest } from './request';
import { Runs } from './runs';

// OpenAI and its imitators, Anthropic, Gemini, Bedrock
const IDS = ['custom_id', 'key', 'recordId'] as const;
const REQUESTS: Path[] = [['body'], ['params'], ['request'], ['modelInput']];
const RESPONSES: Path[] = [['response', 'body'], ['result', 'message'], ['response'], ['modelOutput']];
const UNANSWERED = /^(?:errored|canceled|expired)$/;

function firstIn(line: unknown, paths: readonly Path[]): unknown {
  const path = firstPathIn(line, paths);
  return path && valueAt(line, ...path);
}

function dialectOfLine(line: unknown, ofReply: Dialect | undefined): Dialect | undefined {
  const request = firstIn(line, REQUESTS);
  const dialect = dialectOfExchange(stringAt(line, 'url') ?? '', request, ofReply);
  return dialect ?? (isMessageList(valueAt(request, 'messages')) ? plainChatDialect : undefined);
}

function isBatchLine(line: unknown): boolean {
  if (!isObject(line) || !IDS.some((key) => typeof line[key] === 'string')) return false;
  const outcome = valueAt(line.result, 'type');
  const hasFailed =
    (typeof outcome === 'string' && UNANSWERED.test(outcome)) ||
    (typeof line.id === 'string' &&
      line.id.startsWith('batch_req') &&
      isObject(line.error ?? valueAt(line.response, 'body', 'error')));
  return (
    dialectOfLine(line, dialectOfReply(firstIn(line, RESPONSES))) !== undefined || ('custom_id' in line && hasFailed)
  );
}

function readLine(runs: Runs, line: Node): void {
  const { trace } = runs.builder;
  const own = line.first(...IDS).string;
  if (line.value === undefined) return;
  const [request, response] = [firstAt(line, REQUESTS), firstAt(line, RESPONSES)];
  const ofReply = dialectOfReply(response?.value);
  const dialect = dialectOfLine(line.value, ofReply);
  const asked = request && dialect?.holdsRequest(documentOf(request)) ? documentOf(request) : null;
  // Requests and results may be joined in one file, and their lines then share an id.
  const id = own === undefined ? runs.nextId() : oneLine(own, 200);
  const label = asked && dialect ? labelOf(asked, dialect) : (trace.runs.get(id)?.label ?? id);
  const run = runs.start({ id, label }, line.first(...IDS));
  if (!run) return;

  if (asked && dialect) runAtOnce(readRequest(run.builder, run.readerOf(dialect), dialect, asked));
  else if (request) run.builder.unknown(request, 'Request');
  const [outcome, error] = [line.at('result', 'type'), line.at('error')];
  if (UNANSWERED.test(outcome.string ?? '')) readFailure(run.builder, line.at('result'), outcome.string);
  else if (response ?? error.exists) {
    const status = line.at('response', 'status_code');
    readReply(run, { body: response ?? error, dialect: ofReply, status, error }, dialect);
  } else if (!request) run.builder.unknown(line, 'Unknown record');
  run.builder.turn.resultsNotRecorded();
}

export const batch: Format = {
  id: 'batch',
  label: 'Batch file',
  traits: { cacheAccounting: 'unknown' },
  recognise: ({ records }) => records.some(isBatchLine),
  readRecords({ builder }) {
    const runs = new Runs(builder);
    return { record: (line) => readLine(runs, line) };
  },
};
