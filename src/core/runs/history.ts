// What a run did, as a list of hashes. Copies, checkpoints and forks are told by the steps that they share.
import { createHash } from 'node:crypto';
import { basename, dirname, resolve } from 'node:path';
import { clockTimeOf } from '../analysis/time/clock-time';
import { FORMATS } from '../formats';
import { isUniqueId } from '../formats/containers/threading';
import { type Body, readBody } from '../model/body';
import { prettyJson } from '../model/content';
import { type Call, type Entry, isCounted, type Round } from '../model/events';
import { walk } from '../model/placement';
import type { Trace } from '../model/trace';
import { valueAt } from '../source/node';

/** A round with its texts and calls, or a call that belongs to no round. */
export interface Step {
  lead: Round | Call;
  /** The last thing that the person said before it. */
  asked: Entry | null;
  texts: Entry[];
  calls: Call[];
}

/** Thousands of these are held at once, so the lists are packed into strings. */
export interface History {
  /** A hash for each step. */
  steps: string;
  /** A hash of how each step began, which holds while the step is still being written. */
  openings: string;
  /** The first step that no other run could have made, as it has a provider's id or a time to the millisecond. */
  firstUnique: number | null;
  /** The first step whose duration was measured. */
  firstMeasured: number | null;
  /** For a run with no unique step: a hash of its file. */
  fileHash: string | null;
  /** Hashes that the same run has in another format too: of its calls' unique ids, and of its session's folder. */
  aliases: string[];
}

const HASH_CHARS = 10;
const KEY_CHARS = 20;
/** A longer record holds more than one response. */
const RESPONSE_RECORD_BYTES = 2 ** 20;

export function hashOf(parts: readonly unknown[], length = HASH_CHARS): string {
  const hash = createHash('sha1');
  for (const part of parts) hash.update(`${typeof part === 'object' ? prettyJson(part) : String(part as string)}\0`);
  return hash.digest(length === HASH_CHARS ? 'base64url' : 'hex').slice(0, length);
}

export function hashAt(packed: string, index: number): string {
  return packed.slice(index * HASH_CHARS, (index + 1) * HASH_CHARS);
}

export function unpack(packed: string): string[] {
  return Array.from({ length: packed.length / HASH_CHARS }, (_, index) => hashAt(packed, index));
}

/** In reading order, with those of sub-agents. */
export function stepsOf(trace: Trace): Step[] {
  const steps = new Map<Round | Call, Step>();
  let [asked, latest]: [Entry | null, Step | undefined] = [null, undefined];
  const stepOf = (lead: Round | Call): Step => {
    const step = steps.get(lead) ?? { lead, asked, texts: [], calls: [] };
    steps.set(lead, step);
    return step;
  };
  for (const { event } of walk(trace.main.events, ({ kind }) => kind !== 'fold')) {
    if (event.kind === 'user' && !event.thread.parent) asked = event;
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

export function historyOf(trace: Trace, steps: readonly Step[], fileHash: () => string): History {
  const prompts = new Map<Entry | null, string>();
  const hashed = steps.map((step) => {
    const { lead, asked, calls } = step;
    const clockTime = clockTimeOf(trace, lead.at);
    const prompt = prompts.get(asked) ?? hashOf([readBody(asked?.body ?? null)]);
    prompts.set(asked, prompt);
    const opening = hashOf([prompt, clockTime ?? lead.at, lead.kind === 'round' && lead.model]);
    const id = calls.map(({ callId }) => callId).find(isUniqueId) ?? (lead.kind === 'round' && responseIdOf(lead));
    // Scripts, and trials that start together, share whole seconds.
    const isUnique = isUniqueId(id) || (clockTime !== null && clockTime % 1000 !== 0);
    return { opening, isUnique, hash: hashOf([opening, id, ...(isUniqueId(id) ? [] : contentOf(step))]) };
  });
  const found = (index: number): number | null => (index < 0 ? null : index);
  const firstUnique = found(hashed.findIndex(({ isUnique }) => isUnique));
  return {
    steps: hashed.map(({ hash }) => hash).join(''),
    openings: hashed.map(({ opening }) => opening).join(''),
    firstUnique,
    firstMeasured: found(steps.findIndex(({ lead }) => lead.basis === 'measured' && lead.durationMs !== 0)),
    fileHash: firstUnique === null ? fileHash() : null,
    aliases: aliasesOf(trace),
  };
}

/** From the run's first own step that is unique, so it stays the same when the file is moved or grows. */
export function keyOf({ steps, firstUnique, fileHash }: History, traceId: string | null, firstOwn = 0): string {
  return hashOf([fileHash ?? hashAt(steps, Math.max(firstOwn, firstUnique ?? 0)), traceId], KEY_CHARS);
}
