// What of a call is compared: its arguments and its result, without the ids and clocks that differ in every run.
import type { ToolKind } from '../analysis/tool-names';
import { decodeJson, readArguments, readBody } from '../model/body';
import { readableOf } from '../model/content';
import type { Call } from '../model/events';
import { toolUseOf } from '../analysis/tools';
import { isObject } from '../source/node';
import { canonicalOf, digestOf } from './digest';
import type { Both } from './types';

const TIMESTAMP = /\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?/g;
const UUID = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi;
/** A shorter id, such as "1", would also match ordinary text. */
const MIN_MASKED_ID_LENGTH = 6;

const NARRATION_KEYS = new Set(['description', 'explanation', 'justification', 'instruction', 'intent']);
/** In any other tool, such as one that files a ticket, a description may be the very content. */
const NARRATED_KINDS = new Set<ToolKind>(['shell', 'edit', 'patch', 'write', 'read', 'agent']);

/** Formats write a call without arguments in all these ways. */
function argumentsOf(call: Call): unknown {
  const input = readArguments(call.input);
  return input === undefined || input === null || input === '' ? {} : input;
}

/** The arguments that say what a call does. How the model explains it to the person is worded anew in every run. */
export function actingArguments(call: Call): unknown {
  const input = argumentsOf(call);
  if (!isObject(input) || !NARRATED_KINDS.has(toolUseOf(call.name, input).action.kind)) return input;
  return Object.fromEntries(Object.entries(input).filter(([key]) => !NARRATION_KEYS.has(key)));
}

function asFields(input: unknown): Map<string, unknown> {
  return new Map(isObject(input) ? Object.entries(input) : [['arguments', input]]);
}

/** The arguments under the names that all agents' tools of this kind share. */
export function neutralFields(call: Call, input = actingArguments(call)): Map<string, unknown> {
  const { action, rest } = toolUseOf(call.name, input);
  if (action.kind === 'other') return asFields(input);
  const told = Object.entries(action).filter(([key, value]) => key !== 'kind' && key !== 'language' && value !== null);
  return new Map<string, unknown>([...told, ...rest]);
}

/** The arguments that differ. Two agents' tools name the same argument differently, which is no difference. */
export function differingArguments({ a, b }: Both<Call | null>): ({ name: string } & Both<unknown>)[] {
  const fieldsOf = (call: Call | null): Map<string, unknown> =>
    !call
      ? new Map<string, unknown>()
      : a && b && a.name !== b.name
        ? neutralFields(call)
        : asFields(a && b ? actingArguments(call) : argumentsOf(call));
  const [ofA, ofB] = [fieldsOf(a), fieldsOf(b)];
  return [...new Set([...ofA.keys(), ...ofB.keys()])]
    .filter((name) => ofA.has(name) !== ofB.has(name) || canonicalOf(ofA.get(name)) !== canonicalOf(ofB.get(name)))
    .map((name) => ({ name, a: ofA.get(name), b: ofB.get(name) }));
}

/** Text, or the value of a result that is JSON. An image is told by its digest. */
export function resultOf(call: Call): unknown {
  const { text, images } = readableOf(readBody(call.output));
  if (images.length === 0) return decodeJson(text);
  return [text, ...images.map((image) => `(image ${digestOf(image).slice(0, 8)})`)].filter(Boolean).join('\n');
}

export function withoutIdsAndClocks(text: string, { callId }: Call): string {
  const anonymous = callId && callId.length >= MIN_MASKED_ID_LENGTH ? text.replaceAll(callId, '\0id') : text;
  return anonymous.replace(UUID, '\0id').replace(TIMESTAMP, '\0time');
}

/** A result that one file does not record is unknown, so it doesn't count as a difference. */
export function resultsDiffer(a: Call, b: Call): boolean {
  if (!a.output || !b.output) return false;
  const [ofA, ofB] = [resultOf(a), resultOf(b)];
  const lasting = (result: unknown, call: Call): string =>
    canonicalOf(result, (text) => withoutIdsAndClocks(text, call));
  return ofA !== ofB && lasting(ofA, a) !== lasting(ofB, b);
}
