import type { Head } from '../../source/head';
import type { Format } from '../format';
import { spansOf } from '../spans/reader';
import { otelSpans } from './adapter';
import { AttributeValues } from './attributes';
import { roleOf } from './conventions';
import { eventNameOf } from './gemini-cli';
import { GROUP_KEYS, spansIn } from './shapes';

/** How far to look for an agent before leaving the file to the title button. */
const MAX_SPANS_SEARCHED = 20_000;

function* spansInReach(head: Head): Iterable<unknown> {
  for (const record of head.elements()) yield* spansIn(record);
  if (head.layout !== 'document') return;
  for (const key of ['spans', ...GROUP_KEYS]) for (const element of head.elements(key)) yield* spansIn(element);
}

function isGeminiRecord(record: unknown): boolean {
  return eventNameOf(record)?.startsWith('gemini_cli.') ?? false;
}

function hasAgent(head: Head): boolean {
  if (head.records.some(isGeminiRecord)) return true;
  let searched = 0;
  for (const span of spansInReach(head)) {
    if (roleOf(new AttributeValues(span)) !== 'other') return true;
    if (++searched >= MAX_SPANS_SEARCHED) break;
  }
  return false;
}

function holdsSpans(record: unknown): boolean {
  return !spansIn(record)[Symbol.iterator]().next().done;
}

/** OpenTelemetry span exports, with the GenAI or the OpenInference attributes. */
export const otel: Format = {
  id: 'otel',
  label: 'OpenTelemetry trace',
  recognise: ({ root, records }) =>
    Array.isArray(root.resourceSpans) || records.some((record) => holdsSpans(record) || isGeminiRecord(record)),
  opensItself: hasAgent,
  ...spansOf(otelSpans),
};
