// What a run did, as a list of hashes. Copies, checkpoints and forks are told by the steps that they share.
import { basename, dirname, resolve } from 'node:path';
import { clockTimeOf } from '../../analysis/time/clock-time';
import { FORMATS } from '../../formats';
import { isUniqueId } from '../../formats/containers/threading';
import { type Body, readBody } from '../../model/body';
import { type Call, type Entry, isCounted, type Round, type Thread } from '../../model/events';
import { walk } from '../../model/placement';
import type { Trace } from '../../model/trace';
import { valueAt } from '../../source/node';
import { hashAt, hashOf } from './hashes';

/** A round with its texts and calls, or a call that belongs to no round. */
export interface Step {
  lead: Round | Call;
  /** Its agent's latest prompt, unless a compaction came after that. */
  asked: Entry | null;
  texts: Entry[];
  calls: Call[];
}

export interface History {
  /** Packed: a hash for each step. */
  steps: string;
  /** Packed: a hash of each step's prompt and start, which are known before the step is whole. */
  openings: string;
  /** The first step that no other run could have made, as it has a provider's id or a time to the millisecond. */
  firstUnique: number | null;
  /** The first step whose duration was measured. */
  firstMeasured: number | null;
  /** Its first step has no prompt, as in a session that was resumed in the middle of a turn. */
  startsMidTurn: boolean;
  /** Hashes that the same run has in another format too: of its calls' unique ids, and of its session's folder. */
  aliases: string[];
}

/** A longer record holds more than one response. */
const RESPONSE_RECORD_BYTES = 2 ** 20;

/** In reading order, with those of sub-agents. */
export function stepsOf(trace: Trace): Step[] {
  const steps = new Map<Round | Call, Step>();
  const prompts = new Map<Thread, Entry>();
  let latest: Step | undefined;
  const stepOf = (lead: Round | Call): Step => {
    const step = steps.get(lead) ?? { lead, asked: prompts.get(lead.thread) ?? null, texts: [], calls: [] };
    steps.set(lead, step);
    return step;
  };
  for (const { event } of walk(trace.main.events, ({ kind }) => kind !== 'fold')) {
    if (event.kind === 'user') prompts.set(event.thread, event);
    else if (event.extra?.marker === 'compaction') prompts.delete(event.thread);
    else if (event.kind === 'round') latest = stepOf(event);
    else if (event.kind === 'call' && isCounted(event)) stepOf(event.round ?? event).calls.push(event);
    else if (event.kind === 'text' || event.kind === 'reasoning') latest?.texts.push(event);
  }
  return [...steps.values()];
}

function responseIdOf({ ref }: Round): unknown {
  if (ref.end - ref.start > RESPONSE_RECORD_BYTES) return undefined;
  const record = ref.file.stored(ref);
  return valueAt(record, 'message', 'id') ?? valueAt(record, 'response', 'id');
}

/** Without an id of the provider's, everything in the step counts: trials of one prompt may differ in little. */
function contentOf({ lead, texts, calls }: Step): unknown[] {
  const bodies: (Body | null)[] = [
    ...texts.map(({ body }) => body),
    ...calls.flatMap((call) => [call.input, call.output]),
  ];
  return [
    lead.durationMs,
    lead.kind === 'round' && lead.usage,
    ...calls.flatMap(({ callId, name, durationMs }) => [callId, name, durationMs]),
    ...bodies.map(readBody),
  ];
}

function aliasesOf({ calls, main, files: [file] }: Trace): string[] {
  const ids = calls.flatMap((call) => (call.thread === main && isCounted(call) ? [call.callId] : []));
  const path = resolve(file?.path ?? '');
  const isTwin = FORMATS.some(({ discovery }) => discovery?.twinLogs?.includes(basename(path)));
  return [
    ...(ids.length > 0 && ids.every(isUniqueId) ? [hashOf(ids.sort())] : []),
    ...(isTwin ? [hashOf([dirname(path)])] : []),
  ];
}

export function historyOf(trace: Trace, steps: readonly Step[]): History {
  const prompts = new Map<Entry | null, string>();
  const hashed = steps.map((step) => {
    const { lead, asked, calls } = step;
    const clockTime = clockTimeOf(trace, lead.at);
    const model = lead.kind === 'round' && lead.model;
    const prompt = prompts.get(asked) ?? hashOf([readBody(asked?.body ?? null)]);
    prompts.set(asked, prompt);
    const opening = hashOf(clockTime === null ? [prompt, lead.at, model] : [prompt, clockTime]);
    const call = calls.find(({ callId }) => isUniqueId(callId));
    const id = call?.callId ?? (lead.kind === 'round' && responseIdOf(lead));
    if (!isUniqueId(id)) {
      // Scripts, and trials that start together, share whole seconds.
      const isUnique = clockTime !== null && clockTime % 1000 !== 0;
      return { opening, isUnique, hash: hashOf([opening, model, id, ...contentOf(step)]) };
    }
    // The time tells a copy from a replay. A call's is its own, while a round's may come from the record before it.
    const time = clockTimeOf(trace, call?.at ?? lead.at);
    return { opening, isUnique: true, hash: hashOf([id, model, time ?? opening]) };
  });
  const found = (index: number): number | null => (index < 0 ? null : index);
  return {
    steps: hashed.map(({ hash }) => hash).join(''),
    openings: hashed.map(({ opening }) => opening).join(''),
    firstUnique: found(hashed.findIndex(({ isUnique }) => isUnique)),
    firstMeasured: found(steps.findIndex(({ lead }) => lead.basis === 'measured' && lead.durationMs !== 0)),
    startsMidTurn: steps[0]?.asked === null,
    aliases: aliasesOf(trace),
  };
}

/** What tells a run from others for as long as it grows: its first unique step from `firstOwn` on. */
export function identityOf({ steps, openings, firstUnique }: History, firstOwn = 0): string | null {
  if (firstUnique === null) return null;
  const index = Math.max(firstOwn, firstUnique);
  return hashAt(steps, index) + hashAt(openings, index);
}
