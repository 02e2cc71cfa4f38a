// Tells the builder what each mapped record says. One instance reads one run.
import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import type { Call, Entry, Round } from '../../model/events';
import { fingerprintOf } from '../../model/fingerprint';
import type { UsageInput } from '../../model/usage';
import type { Node } from '../../source/node';
import { amountOf } from '../shared/validate';
import type { MappedEvent, Role } from './mapping';
import { find, wordAt } from './paths';
import { inMs, isError, isFailed, opensWithError } from './values';

/** A record, with the entry of the mapping that fits it. `name` is what the entry's pattern matched in its kind. */
export interface Matched {
  record: Node;
  event: MappedEvent;
  name: string;
}

const TOKEN_LIMIT = /^(?:length|max_?(?:output_?)?tokens)$/i;

function usageIn({ record, event }: Matched): UsageInput | null {
  const amount = (paths: MappedEvent['cost']): number | null => {
    const node = find(record, paths);
    return node ? amountOf(node) : null;
  };
  const usage = {
    inputTokens: amount(event.inputTokens),
    outputTokens: amount(event.outputTokens),
    cacheReadTokens: amount(event.cacheReadTokens),
    cacheWriteTokens: amount(event.cacheWriteTokens),
    costUsd: amount(event.cost),
  };
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, costUsd } = usage;
  return (inputTokens ?? outputTokens ?? cacheReadTokens ?? cacheWriteTokens ?? costUsd) === null ? null : usage;
}

function textIn({ record, event }: Matched): Node | undefined {
  const text = find(record, event.text);
  return text?.value === '' ? undefined : text;
}

export class MappedConversation {
  /** The response that is still being written. A prompt or a result ends it. */
  private round: Round | null = null;
  private streamed: { entry: Entry; length: number } | null = null;
  private hasUsage = false;
  private lastCall: Call | null = null;
  /** The record of the last call that came with its result. What the model says in a later one is a new response. */
  private answered: Node | null = null;
  /** Calls that a second list has told again, so that their results will come again too. */
  private readonly repeated = new Set<Call>();
  /** By the name of their tool, oldest first. */
  private readonly waiting = new Map<string, Call[]>();
  /** By tool: the entry that read its last call that came without an outcome. */
  private readonly readBy = new Map<string, MappedEvent>();

  /** `expectsResults`: the mapping has an entry for results that are records of their own. */
  constructor(
    readonly builder: Builder,
    private readonly expectsResults: boolean,
  ) {}

  /** A record that brings a second count of output tokens is a further response. */
  prepare(matched: Matched): void {
    if (matched.event.as !== 'usage' || this.round?.usage?.outputTokens == null) return;
    if (find(matched.record, matched.event.outputTokens)) this.round = null;
  }

  /** False if the record lacks what the entry needs. */
  read(role: Role, matched: Matched): boolean {
    return this.readers[role](matched);
  }

  private readonly readers: Record<Role, (matched: Matched) => boolean> = {
    prompt: (matched) => {
      const text = textIn(matched);
      if (!text) return false;
      this.round = this.streamed = null;
      this.builder.turn.movedOn(this.builder.user(matched.record, text));
      return true;
    },
    request: (matched) => {
      this.round = null;
      this.roundFor(matched);
      return true;
    },
    reasoning: (matched) => this.words('reasoning', matched),
    answer: (matched) => this.words('text', matched),
    call: (matched) => this.call(matched),
    arguments: (matched) => {
      const [piece, id] = [textIn(matched), wordAt(matched.record, matched.event.id)];
      const call = id === undefined ? this.lastCall : this.builder.findCall(id);
      if (piece && call) this.builder.append(call, piece);
      return Boolean(piece && call);
    },
    result: (matched) => this.result(matched),
    usage: (matched) => this.usage(matched),
    totals: (matched) => {
      const usage = usageIn(matched);
      // Beside the counts of single responses, totals only repeat them.
      if (usage && !this.hasUsage) this.builder.addUsage(usage);
      this.hasUsage ||= usage !== null;
      return usage !== null;
    },
    error: (matched) => {
      this.builder.marker(matched.record, 'error', 'Error', textIn(matched) ?? matched.record);
      return true;
    },
    end: ({ record, event }) => {
      const hasFailed = isFailed(find(record, event.status)) || isError(find(record, event.error));
      const marker = this.builder.marker(record, hasFailed ? 'error' : 'info', hasFailed ? 'Run failed' : 'Run ended');
      if (!hasFailed) this.builder.turn.movedOn(marker);
      this.builder.turn.ended(hasFailed ? 'failed' : 'completed');
      return true;
    },
    note: (matched) =>
      Boolean(this.builder.note(matched.record, oneLine(matched.name, 60) || 'Record', textIn(matched))),
  };

  private roundFor({ record, event }: Matched): Round {
    const { builder } = this;
    if (!this.round || (this.answered && this.answered !== record && event.as !== 'usage')) {
      this.streamed = this.answered = null;
      builder.turn.movedOn((this.round = builder.round(record)));
    }
    if (event.model) builder.setModel(this.round, wordAt(record, event.model));
    return this.round;
  }

  private words(kind: 'reasoning' | 'text', matched: Matched): boolean {
    const { builder } = this;
    const text = textIn(matched);
    if (!text) return false;
    this.roundFor(matched);
    const open = this.streamed?.entry.kind === kind ? this.streamed : null;
    if (matched.event.fragment && text.string !== undefined) {
      const streamed = (this.streamed = open ?? { entry: builder[kind](matched.record, null), length: 0 });
      builder.append(streamed.entry, text);
      streamed.length += text.string.length;
    } else {
      // Many logs close a stream with its whole text.
      if (open && open.length === text.string?.length) open.entry.alsoAt(matched.record.ref());
      else builder[kind](matched.record, text);
      if (open) this.streamed = null;
    }
    return true;
  }

  private usage(matched: Matched): boolean {
    const { builder } = this;
    const { record, event } = matched;
    const usage = usageIn(matched);
    const [stop, durationMs] = [
      find(record, event.stop),
      inMs(find(record, event.duration)?.number, event.durationUnit),
    ];
    if (!usage && !stop && durationMs === undefined) return false;
    const round = this.roundFor(matched);
    if (usage) builder.setUsage(round, usage);
    this.hasUsage ||= usage !== null;
    if (stop) builder.turn.responseEnded(round, TOKEN_LIMIT.test(stop.string ?? '') ? 'token-limit' : 'finished', stop);
    if (durationMs !== undefined) builder.clock.time(round, { durationMs, basis: 'measured' });
    return true;
  }

  private call(matched: Matched): boolean {
    const { builder } = this;
    const { record, event } = matched;
    const name = event.tool ? wordAt(record, event.tool) : matched.name;
    if (!name) return false;
    const idNode = find(record, event.id);
    const id = idNode?.string === undefined ? (wordAt(record, event.id) ?? null) : idNode;
    const hasOutcome = Boolean(
      find(record, event.output) ??
      find(record, event.error) ??
      (!this.expectsResults && (find(record, event.status) ?? find(record, event.duration))),
    );
    // A log may list a call with its response, and again when it runs.
    const known = builder.findCall(wordAt(record, event.id));
    const input = find(record, event.input);
    const isElsewhere = !known || known.ref.path.parent !== record.ref().path.parent;
    if (known?.resultRef && isElsewhere && known.fingerprint === fingerprintOf(input?.value))
      return Boolean(this.repeated.add(known));
    const earlier = id === null && hasOutcome ? this.announced(name, event) : known;
    const isRepeat = earlier?.name === name && !earlier.resultRef && (hasOutcome || isElsewhere);
    const call = isRepeat
      ? earlier
      : builder.call(record, { id, name, input, expectsResult: this.expectsResults, round: this.round });
    if (isRepeat) call.alsoAt(record.ref());
    this.lastCall = call;
    this.streamed = null;
    if (hasOutcome) {
      this.finish(call, matched, isRepeat ? undefined : null);
      this.answered = record;
    } else if (!isRepeat) {
      this.readBy.set(name, event);
      if (!this.waiting.get(name)?.push(call)) this.waiting.set(name, [call]);
    }
    return true;
  }

  /** Without ids, only a record of another shape can be the same call told again. */
  private announced(name: string, event: MappedEvent): Call | undefined {
    const call = this.waiting.get(name)?.[0];
    return call && !call.resultRef && this.readBy.get(name) !== event ? call : undefined;
  }

  private result(matched: Matched): boolean {
    const { builder } = this;
    const { record, event } = matched;
    const id = wordAt(record, event.id);
    const name = event.tool ? wordAt(record, event.tool) : this.waiting.has(matched.name) ? matched.name : undefined;
    const known = id === undefined ? undefined : builder.findCall(id);
    if (known && this.repeated.delete(known)) return true;
    const call = known ? (known.resultRef ? undefined : known) : this.oldestWaiting(name, id !== undefined);
    if (call) this.finish(call, matched);
    else if (id === undefined && name === undefined && !find(record, event.output)) return false;
    else
      builder.result(record, find(record, event.id) ?? find(record, event.tool) ?? record, {
        status: 'unknown',
        output: find(record, event.output),
      });
    this.round = this.streamed = null;
    return true;
  }

  /** A call that has an id of its own takes no result with another. One that was passed over goes last. */
  private oldestWaiting(name: string | undefined, hasId: boolean): Call | undefined {
    const firstOf = (calls: Call[] = []): Call | undefined => {
      while (calls.length > 1 && calls[0]?.status !== 'pending') calls.shift();
      const call = calls[0];
      return call && !call.resultRef && !(hasId && call.callId !== null) ? call : undefined;
    };
    if (name !== undefined) return firstOf(this.waiting.get(name));
    const firsts = [...this.waiting.values()].flatMap((calls) => firstOf(calls) ?? []);
    return firsts.sort((a, b) => Number(a.status !== 'pending') - Number(b.status !== 'pending') || a.id - b.id)[0];
  }

  /** `otherwise` is null where the record's one time can't give a duration. */
  private finish(call: Call, { record, event }: Matched, otherwise?: null): void {
    const error = find(record, event.error);
    const told = find(record, event.status);
    const output = find(record, event.output) ?? (typeof error?.value === 'boolean' ? undefined : error);
    const hasFailed = (event.error ?? event.status) ? isError(error) || isFailed(told) : opensWithError(output);
    const isOnlyTimed = event.as === 'call' && !(output ?? error ?? told);
    const status = hasFailed ? 'error' : isOnlyTimed ? 'unknown' : 'ok';
    const durationMs = inMs(find(record, event.duration)?.number, event.durationUnit) ?? otherwise;
    this.builder.finish(call, record, { status, output, durationMs });
    const calls = this.waiting.get(call.name);
    if (calls?.[0] === call) calls.shift();
  }
}
