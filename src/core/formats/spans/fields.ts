// What the adapters of plain JSON exports have in common.
import { oneLine } from '../../display/text';
import { decodeJson } from '../../model/body';
import { prettyJson } from '../../model/content';
import type { Fact, Section, Usage } from '../../model/values';
import { decoders } from '../../source/decoders';
import { isObject, type Node } from '../../source/node';
import { parseNatively } from '../../source/parse';
import { firstAt, type Path } from '../shared/nodes';
import type { SpanField, WorkField } from './adapter';

/** Where a span keeps each field. The first path that has a value counts. */
export type FieldPaths = Partial<Record<SpanField | WorkField, Path[]>>;

export const DETAIL_CHARS = 300;
const MAX_FACTS = 200;

/** The spellings of the providers' APIs and of the frameworks around them. */
const USAGE_PATHS: Record<keyof Usage, Path[]> = {
  inputTokens: [['input_tokens'], ['prompt_tokens'], ['promptTokens']],
  outputTokens: [['output_tokens'], ['completion_tokens'], ['completionTokens']],
  cacheReadTokens: [
    ['input_token_details', 'cache_read'],
    ['input_tokens_details', 'cached_tokens'],
    ['prompt_tokens_details', 'cached_tokens'],
    ['details', 'cached_tokens'],
    ['cached_input_tokens'],
    ['cache_read_input_tokens'],
  ],
  cacheWriteTokens: [
    ['input_token_details', 'cache_creation'],
    ['cache_write_input_tokens'],
    ['cache_creation_input_tokens'],
  ],
  costUsd: [['total_cost']],
};

export function figuresIn(usage: Node | null | undefined, field: keyof Usage): Node[] {
  const figure = usage && firstAt(usage, USAGE_PATHS[field]);
  return figure ? [figure] : [];
}

export function sectionOf(title: string, fields: [name: string, value: unknown][]): Section {
  const facts = fields.slice(0, MAX_FACTS).map(([name, value]): Fact => {
    const text = typeof value === 'string' ? value : prettyJson(value);
    return { label: oneLine(name, 100), value: value === undefined ? null : oneLine(text, DETAIL_CHARS) };
  });
  if (fields.length > MAX_FACTS) facts.push({ label: 'More', value: `${fields.length - MAX_FACTS} in the source` });
  return { title, facts };
}

export const { ownFields, unquoted, unpacked } = decoders('spans.fields', {
  ownFields: (span: unknown) => [
    sectionOf(
      'Fields',
      Object.entries(isObject(span) ? span : {}).filter(([, value]) => value !== null),
    ),
  ],
  unquoted: unquote,
  /** JSON text as its value, also where it was encoded twice. */
  unpacked: (text: unknown) => (text === 'null' ? null : decodeJson(unquote(text))),
});

function unquote(text: unknown): unknown {
  return typeof text === 'string' && text.startsWith('"') && text.trimEnd().endsWith('"')
    ? (parseNatively(text)?.value ?? text)
    : text;
}
