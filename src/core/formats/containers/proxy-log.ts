// Logs with one exchange a record: those of claude-trace, claude-tap and LiteLLM.
import { epochMs } from '../../model/clock';
import { decoders } from '../../source/decoders';
import { asString, isObject, type Node, valueAt } from '../../source/node';
import { dialectOf } from '../dialects';
import { chatDialect } from '../dialects/openai-chat';
import { responsesDialect } from '../dialects/openai-responses';
import type { Format } from '../format';
import { bodyAt, bodyOf, dialectOfExchange, dialectOfReply, readReply, readTimedReply } from './exchange';
import { RenamedRequest } from './history';
import { PayloadLog } from './payloads';

/** LiteLLM's calls that ask a model for a response. Most have an asynchronous twin, with an `a` before its name. */
const LITELLM_CALL = /^a?(?:completion|responses|anthropic_messages|generate_content(?:_stream)?)$/;

const AS = decoders('proxy-log', {
  events: (events: unknown) =>
    Array.isArray(events) ? events.map((event) => valueAt(event, 'data') ?? (event as unknown)) : events,
});

function isLiteLlm(record: unknown): boolean {
  return isObject(record) && typeof record.call_type === 'string' && 'messages' in record && 'startTime' in record;
}

function isModelExchange(record: unknown): boolean {
  if (isLiteLlm(record)) return LITELLM_CALL.test(asString(valueAt(record, 'call_type')));
  if (!isObject(record) || !isObject(record.request) || !('response' in record)) return false;
  const url = record.request.url ?? record.request.path;
  const ofReply = dialectOfReply(bodyOf(valueAt(record.response, 'body') ?? valueAt(record.response, 'body_raw')));
  return typeof url === 'string' && dialectOfExchange(url, bodyOf(record.request.body), ofReply) !== undefined;
}

function between(start: number | null, end: number | null): number | null {
  return start === null || end === null ? null : end - start;
}

function readLiteLlm(log: PayloadLog, record: Node): void {
  const [type = '', messages] = [record.at('call_type').string, record.at('messages')];
  if (!LITELLM_CALL.test(type)) return;
  const dialect = dialectOf(messages.value) ?? (type.endsWith('responses') ? responsesDialect : chatDialect);
  const [at, end] = [epochMs(record.at('startTime').value), epochMs(record.at('endTime').value)];
  log.request(new RenamedRequest(record, messages, dialect), messages, dialect, { at });
  const { builder } = log.run;
  const before = builder.current;
  const body = record.at('response');
  const reply = { body, dialect: dialectOfReply(body.value), error: record.at('error_str') };
  readTimedReply(log.run, reply, dialect, at, between(at, end));
  // A cost of 0 means that it has no price for the model.
  const costUsd = record.at('response_cost').number;
  if (costUsd && builder.current && builder.current !== before) builder.setUsage(builder.current, { costUsd });
}

/** One connection holds several requests, and the events of all their responses in one list. */
function readWebSocket(log: PayloadLog, requests: Node[], events: Node[]): void {
  const send = (request: Node | undefined): void => request && log.record(request, responsesDialect);
  for (const event of events) {
    if (event.at('type').value === 'response.created') {
      const next = requests.findIndex((request) => request.at('type').value === 'response.create');
      requests.splice(0, next + 1).forEach(send);
    }
    log.record(event, responsesDialect);
  }
  requests.forEach(send);
}

function readExchange(log: PayloadLog, record: Node): void {
  const [request, response] = [record.at('request'), record.at('response')];
  const sent = bodyAt(request.at('body'));
  const events = response.first('events', 'sse_events');
  // A fork of claude-trace restates a stream as a body in another dialect, so the stream counts first.
  const body = events.at(0).exists ? events.via(AS.events) : bodyAt(response.first('body_raw', 'body'));
  const url = request.first('url', 'path').string ?? '';
  const reply = { body, dialect: dialectOfReply(body.value), status: response.first('status_code', 'status') };
  const dialect = dialectOfExchange(url, sent.value, reply.dialect);
  if (!dialect) return;
  if (response.at('ws_events', 0).exists) {
    const requests = request.at('ws_events').items();
    return readWebSocket(log, requests.length > 0 ? requests : [sent], response.at('ws_events').items());
  }

  const sentAt = epochMs(request.at('timestamp').value);
  const durationMs = record.at('duration_ms').number ?? between(sentAt, epochMs(response.at('timestamp').value));
  // claude-tap stamps a record when its response has ended.
  const at = sentAt ?? between(durationMs, epochMs(record.at('timestamp').value));
  log.captured(sent, dialect, { at, url });
  if (response.exists) readTimedReply(log.run, reply, dialect, at, durationMs);
  else readReply(log.run, reply, dialect);
}

export const proxyLog: Format = {
  id: 'proxy-log',
  label: 'Proxy log',
  traits: { cacheAccounting: 'unknown', epochClock: true },
  recognise: ({ records }) => records.some(isModelExchange),
  readRecords({ builder }) {
    const log = new PayloadLog(builder);
    return { record: (record) => (isLiteLlm(record.value) ? readLiteLlm : readExchange)(log, record) };
  },
};
