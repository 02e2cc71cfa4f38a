// A provider's payloads with nothing around them: one body, a stream, a list of messages, or a log that mixes them.
import type { Builder } from '../../model/builder';
import { amend, type Round } from '../../model/events';
import type { Origin } from '../../model/inputs';
import type { SentRequest } from '../../model/requests';
import type { Run } from '../../model/run';
import type { Trace } from '../../model/trace';
import { runAtOnce } from '../../slices';
import { documentOf, type JsonDocument } from '../../source/document';
import { Node } from '../../source/node';
import type { Dialect } from '../dialects/dialect';
import type { Format } from '../format';
import { wholeRecord } from '../shared/nodes';
import { labelOf } from './history';
import { readRequest } from './request';
import { EarlierRequest, retoldTurns } from './retelling';
import { type OpenRun, Runs } from './runs';
import { type Continuation, isUniqueId, SentHistory, type Threaded, Threading } from './threading';

interface Logged extends Threaded {
  run: OpenRun;
  sent?: SentRequest;
  /** The responses since its last request whose own requests the file lacks. */
  unasked?: Round[];
}

/** How many calls there were before it, and how many rounds and bad fields after it. */
interface LastRequest {
  calls: number;
  rounds: number;
  badFields: number;
  isStored: boolean;
}

export interface RequestOptions {
  /** When it was sent. */
  at?: number | null;
  url?: string;
  /** What the file says of the conversation, if this request opens one. */
  about?: Pick<Run, 'score' | 'metadata'>;
}

/** Whether the bad fields from `first` on cost the latest response some of what it said. A bad figure or name does not. */
function lostContent({ events, facts }: Trace, response: Round, first: number): boolean {
  const bad = facts.saw.badFields.slice(first);
  if (bad.some(({ event }) => event !== response && event?.kind !== 'call')) return true;
  return bad.length > 0 && !events.slice(response.id).some(({ kind }) => kind === 'text' || kind === 'call');
}

/** Sorts requests into conversations, and shows what each adds to the one before, whose calls it repeats. */
export class PayloadLog {
  private readonly runs: Runs;
  private readonly threading = new Threading<Logged>();
  private current: Logged;
  /** A file of one conversation lists no runs, so the first is listed only when there is a second. */
  private first: Run;
  private lastRequest: LastRequest | null = null;
  /** Prompts or results stand by themselves, so a response needs no request before it. */
  private hasLooseMessages = false;
  /** How many requests have had no response yet. Several may be under way at once. */
  private awaited = 0;

  constructor(builder: Builder) {
    this.runs = new Runs(builder);
    this.first = { id: this.runs.nextId(), label: 'No prompt' };
    this.current = { run: this.runs.open(this.first.id), isAnswered: false };
    if (builder.trace.traceId !== null) builder.trace.declareRun(this.first);
  }

  /** The conversation of the last request, to which responses and events belong. */
  get run(): OpenRun {
    return this.current.run;
  }

  record(record: Node, dialect: Dialect, options?: RequestOptions): void {
    const kind = this.run.readerOf(dialect).kindOf(record);
    this.hasLooseMessages ||= kind === 'message' && !dialect.isFromModel(record);
    if (kind !== 'body') return this.run.readerOf(dialect)[kind](record);
    const body = documentOf(record);
    if (dialect.holdsRequest(body)) this.request(body, record, dialect, options);
    if (dialect.holdsResponse(body)) runAtOnce(this.run.readerOf(dialect).response(body));
  }

  /** The body of a captured request, which may not have been saved, or only in part. */
  captured(body: Node, dialect: Dialect, options: RequestOptions): void {
    if (dialect.holdsRequest(documentOf(body))) {
      this.request(documentOf(body), body, dialect, options);
      // A capture keeps a response with its request, so those that earlier requests lack will never come.
      this.awaited = 1;
      return;
    }
    const { builder } = this.run;
    builder.turn.resultsNotRecorded();
    if (body.string) builder.missed(body, builder.note(body, 'Unreadable request', body));
  }

  /** `origin` is shown whole, so it must hold nothing but the request's body. */
  request(
    request: JsonDocument,
    origin: Origin,
    dialect: Dialect,
    { at = null, url, about }: RequestOptions = {},
  ): void {
    this.endExchange();
    const history = new SentHistory(request, dialect);
    const isStored = dialect.continuesStored?.(request) === true && this.lastRequest !== null;
    const found: Continuation<Logged> | undefined = isStored
      ? { thread: this.threading.findStored(history) ?? this.current, repeated: 0 }
      : this.threading.find(history);
    if (!found) this.start({ label: labelOf(request, dialect), ...about }, origin);
    else if (found.thread !== this.current)
      this.runs.announce((this.current = found.thread).run, origin, ', continued');

    const { builder } = this.run;
    const { calls, rounds } = builder.trace;
    const callsBefore = calls.length;
    if (found?.dropsResponse) builder.turn.resultsNotRecorded();
    const repeated = this.readLostRequests(history, found?.repeated ?? 0);
    this.expectResults(history, repeated);
    // The time of a request says nothing of the responses that only its history tells of.
    builder.clock.now = history.endOfTurn(repeated, false) === history.messages.length ? at : null;
    const note = builder.note(origin, 'Request body');
    if (!isStored) amend(note, { request: note.ref });
    const sending = { repeated, url, previous: this.current.sent };
    runAtOnce(readRequest(builder, this.run.readerOf(dialect), dialect, request, sending));
    this.current.sent = builder.saw.requests.at(-1);
    this.threading.remember(this.current, history, !found);
    this.awaited++;
    this.lastRequest = {
      calls: callsBefore,
      rounds: rounds.length,
      badFields: builder.saw.badFields.length,
      isStored: dialect.continuesStored !== undefined,
    };
  }

  private expectResults(history: SentHistory, repeated: number): void {
    const { builder } = this.run;
    builder.turn.resultsDue(history.dueIdsBefore(repeated).flatMap((id) => builder.findCall(id) ?? []));
  }

  /** Shows what this history tells of the requests that the file lacks. Returns how many of its messages are shown now. */
  private readLostRequests(history: SentHistory, repeated: number): number {
    const { run, unasked = [] } = this.current;
    let shown = repeated;
    for (const { start, end } of retoldTurns(history, repeated, run.builder.trace, unasked.splice(0))) {
      run.builder.clock.now = null;
      this.expectResults(history, shown);
      runAtOnce(run.readerOf(history.dialect).request(new EarlierRequest(history, start), shown));
      shown = end;
    }
    return shown;
  }

  private start(about: Omit<Run, 'id'>, origin: Origin): void {
    const { trace } = this.runs.builder;
    if (!this.lastRequest) {
      this.first = { id: this.first.id, ...about };
      if (trace.traceId !== null) trace.declareRun(this.first);
      return;
    }
    if (!trace.runs.has(this.first.id)) trace.declareRun(this.first);
    const id = this.runs.nextId();
    trace.declareRun({ id, ...about });
    this.run.builder.turn.resultsNotRecorded();
    this.current = { run: this.runs.open(id), isAnswered: false };
    this.runs.announce(this.run, origin);
  }

  /** Notes what came of the last request, for telling the next one of its conversation. */
  private endExchange(): void {
    const { current, lastRequest } = this;
    current.run.endStreams();
    const { trace, turn } = current.run.builder;
    const rounds = trace.rounds.slice(lastRequest?.rounds);
    const completed = this.hasLooseMessages ? [] : rounds.filter(({ status }) => status === 'completed');
    const following = completed.slice(lastRequest ? 1 : 0);
    if (following.length > 0) turn.requestsNotRecorded(following, trace.calls.slice(lastRequest?.calls));
    current.unasked = completed.splice(this.awaited);
    this.awaited = Math.max(0, this.awaited - rounds.length);
    if (!lastRequest) return;
    const response = (current.unasked.length > 0 ? completed : rounds).at(-1);
    // What can't be read in the response is shown from the next request's history.
    current.isAnswered = response?.status === 'completed' && !lostContent(trace, response, lastRequest.badFields);
    current.responseIds = response?.calls.map(({ callId }) => callId).filter(isUniqueId) ?? [];
    this.rememberIds(lastRequest, rounds.at(-1));
  }

  /** Those of the exchange's calls, and of its last response where the provider stores it. */
  private rememberIds({ calls, isStored }: LastRequest, last: Round | undefined): void {
    const { current, threading } = this;
    // The ids of an unasked response would pass for the end of what is shown, and hide what its request sent.
    const firstUnasked = current.unasked?.[0]?.id ?? Infinity;
    for (const { id, callId } of current.run.builder.trace.calls.slice(calls))
      if (id < firstUnasked && isUniqueId(callId)) threading.rememberId(current, callId);
    const opening = last && isStored ? Node.from(last.ref) : undefined;
    const id = opening?.at('response', 'id').string ?? opening?.at('id').string;
    if (id) threading.rememberId(current, id);
  }
}

function* readBody(body: JsonDocument, builder: Builder, dialect: Dialect): Iterable<void> {
  const [isRequest, isResponse] = [dialect.holdsRequest(body), dialect.holdsResponse(body)];
  if (isRequest || isResponse) {
    const conversation = dialect.open(builder);
    if (isRequest) yield* readRequest(builder, conversation, dialect, body);
    if (isResponse) yield* conversation.response(body);
  } else {
    new PayloadLog(builder).record(wholeRecord(body), dialect);
  }
}

/** The reading half of the format that holds this dialect's payloads. */
export function payloadsOf(dialect: Dialect): Required<Pick<Format, 'traits' | 'readDocument' | 'readRecords'>> {
  return {
    traits: dialect.traits,
    readDocument: (document, { builder }) => readBody(document, builder, dialect),
    readRecords({ builder, head }) {
      const log = new PayloadLog(builder);
      const record = (node: Node): void => log.record(node, dialect);
      // In a log, the results that the last turn lacks may be on lines yet to be written.
      return head.layout === 'array' ? { record, finish: () => log.run.endHistories() } : { record };
    },
  };
}
