// A request to a model over HTTP, and what came back, as a capture or a proxy records them.
import { LRUCache } from 'lru-cache';
import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { runAtOnce } from '../../slices';
import { decoders } from '../../source/decoders';
import { documentOf } from '../../source/document';
import { isObject, type Node, valueAt } from '../../source/node';
import { parseRecord } from '../../source/parse';
import { STREAM_DONE } from '../../source/sse';
import { dialectOf } from '../dialects';
import { anthropicDialect } from '../dialects/anthropic';
import { bedrockDialect } from '../dialects/bedrock';
import type { Dialect } from '../dialects/dialect';
import { geminiDialect } from '../dialects/gemini';
import { chatDialect } from '../dialects/openai-chat';
import { responsesDialect } from '../dialects/openai-responses';
import type { OpenRun } from './runs';

/** No node here may hold headers: each can be shown, searched and exported whole. */
export interface Reply {
  /** A response, an error, or the list of a stream's events. */
  body: Node;
  /** What `dialectOfReply` says of the body. */
  dialect: Dialect | undefined;
  status?: Node;
  /** An error that is told beside the body. */
  error?: Node;
}

const ENDPOINTS: [RegExp, Dialect][] = [
  [/\/chat\/completions\/?(?:\?|$)/, chatDialect],
  [/\/messages\/?(?:\?|$)/, anthropicDialect],
  [/\/responses(?:\/compact)?\/?(?:\?|$)/, responsesDialect],
  [/:(?:stream)?generateContent(?:\?|$)/i, geminiDialect],
  [/\/model\/[^/]+\/converse$/, bedrockDialect],
];
/** These take a history too, but ask for no response. */
const COUNTING = /count[_-]?tokens|input_tokens/i;
const MAX_SAMPLED_EVENTS = 8;
/** Keeping a shorter body costs more than parsing it again. */
const MIN_CACHED_CHARS = 2048;

function parsed(text: string): unknown {
  const json = /^\s*[[{]/.test(text) ? parseRecord(text) : null;
  return json && !json.fault ? json.value : text;
}

function parseBody(text: string): unknown {
  const whole = parsed(text);
  if (whole !== text) return whole;
  const lines = /^\s*\{.*\}\r?\n\{/.test(text) ? /^(\{.*)$/gm : /^data: ?(.+)$/gm;
  const events = Array.from(text.matchAll(lines), ([, data = '']) => parsed(data.trim()));
  return events.length > 0 ? events : text;
}

/** Every fragment of a stream is read again through its body, which would be parsed as often. */
const parsedBodies = new LRUCache<string, { value: unknown }>({
  maxSize: 2 ** 24,
  sizeCalculation: (_, text) => Math.min(text.length + 1, 2 ** 22),
  memoMethod: (text) => ({ value: parseBody(text) }),
});

/** A body that is stored as text: JSON, server-sent events, or one event a line. Any other text stays as it is. */
export function bodyOf(text: unknown): unknown {
  if (typeof text !== 'string') return text;
  return text.length < MIN_CACHED_CHARS ? parseBody(text) : parsedBodies.memo(text).value;
}

const AS = decoders('exchange', { bodyOf });

/** A body that is stored as JSON keeps the exact places of its parts. */
export function bodyAt(node: Node): Node {
  return node.string === undefined ? node : node.via(AS.bodyOf);
}

export function dialectOfReply(body: unknown): Dialect | undefined {
  return Array.isArray(body) ? body.slice(0, MAX_SAMPLED_EVENTS).map(dialectOf).find(Boolean) : dialectOf(body);
}

/** The dialect that a request is in, if it is one to a model. Hosts don't tell: any may be a gateway. */
export function dialectOfExchange(url: string, request: unknown, ofReply: Dialect | undefined): Dialect | undefined {
  if (COUNTING.test(url)) return undefined;
  const named = ENDPOINTS.find(([path]) => path.test(url))?.[1];
  const own = ofReply ?? dialectOf(request);
  const isAsked = named && valueAt(request, named.historyKey) !== undefined;
  return isAsked && (own || typeof valueAt(request, 'model') === 'string') ? named : own;
}

/** Ends the request as failed. `code` is an HTTP status, or the file's own word. */
export function readFailure(builder: Builder, error: Node, code: string | undefined, origin = error): void {
  const cause =
    [error.at('error', 'error'), error.at('error'), error.at(0, 'error')].find((node) => node.exists) ?? error;
  // OpenRouter keeps the provider's own words apart from its message, which says only that there were some.
  const text = [cause.at('metadata', 'raw'), cause.first('message', 'detail'), cause].find((node) => node.string);
  const round = builder.round(origin, { noun: 'Response' });
  const event = builder.marker(
    origin,
    'error',
    `Request failed${code ? ` (${oneLine(code, 60)})` : ''}`,
    text ?? cause,
  );
  builder.saw.failure('request', text ?? origin, event, text?.string, code);
  builder.turn.responseEnded(round, 'failed');
}

/** `asked` is the request's dialect, if that is known. */
export function readReply(run: OpenRun, reply: Reply, asked: Dialect | undefined): void {
  const { body, status, error, dialect = asked } = reply;
  const { builder } = run;
  if (status?.number !== undefined && status.number >= 400)
    return readFailure(builder, body, `HTTP ${status.number}`, body.value ? body : status);
  if (error?.value) return readFailure(builder, error, error.at('code').string);
  if (!body.value) {
    builder.trace.usageIsLowerBound = true;
    builder.trace.usageNotes.add('The file lacks the response to some requests.');
  } else if (!dialect) builder.unknown(body, 'Response');
  else if (typeof body.value !== 'object') builder.missed(body, builder.note(body, 'Unreadable response', body));
  else if (isObject(body.value) && dialect.holdsResponse(documentOf(body)))
    runAtOnce(run.readerOf(dialect).response(documentOf(body)));
  else {
    const reader = run.readerOf(dialect);
    for (const event of Array.isArray(body.value) ? body.items() : [body]) {
      if (event.string !== undefined && event.string !== STREAM_DONE)
        builder.missed(event, builder.note(event, 'Unreadable event', event));
      else if (reader.kindOf(event) === 'body') runAtOnce(reader.response(documentOf(event)));
      else reader.event(event);
    }
    reader.endStream?.();
  }
}

/** Reads a reply, and gives its round the time from the request to the reply's end. */
export function readTimedReply(
  run: OpenRun,
  reply: Reply,
  asked: Dialect,
  at: number | null,
  durationMs: number | null,
): void {
  const { clock, trace } = run.builder;
  const roundsBefore = trace.rounds.length;
  const isTimed = durationMs !== null && durationMs >= 0;
  clock.now = at !== null && isTimed ? at + durationMs : null;
  readReply(run, reply, asked);
  const [round, another] = trace.rounds.slice(roundsBefore);
  if (round && !another) clock.time(round, { at, durationMs: isTimed ? durationMs : null, basis: 'measured' });
}
