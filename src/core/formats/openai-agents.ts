import { decoders } from '../source/decoders';
import type { JsonDocument } from '../source/document';
import type { Head } from '../source/head';
import { type Node, valueAt } from '../source/node';
import { payloadsOf } from './containers/payloads';
import { agentsDialect } from './dialects/openai-agents';
import type { Format } from './format';
import { firstAt, wholeRecord } from './shared/nodes';
import type { Aside, OpenSpan, Role } from './spans/adapter';
import { type FieldPaths, figuresIn } from './spans/fields';
import { spansOf } from './spans/reader';

/** A turn is one request and the calls that follow it. Its span may be the only one that has the usage. */
const ROLES = new Map<unknown, Role>([
  ['generation', 'model'],
  ['response', 'model'],
  ['turn', 'model'],
  ['function', 'tool'],
  ['handoff', 'tool'],
  ['agent', 'agent'],
  ['guardrail', 'step'],
  ['transcription', 'step'],
  ['speech', 'step'],
]);

const DATA = 'span_data';
const FIELDS: FieldPaths = {
  traceId: [['trace_id']],
  id: [['id']],
  parentId: [['parent_id']],
  name: [
    [DATA, 'data', 'name'],
    [DATA, 'name'],
    [DATA, 'type'],
  ],
  start: [['started_at']],
  end: [['ended_at']],
  status: [['error', 'message'], ['error']],
  error: [
    ['error', 'data', 'error'],
    ['error', 'message'],
  ],
  model: [
    [DATA, 'model'],
    [DATA, 'response', 'model'],
  ],
  arguments: [[DATA, 'input']],
  result: [[DATA, 'output']],
  input: [[DATA, 'input']],
  output: [
    [DATA, 'output'],
    [DATA, 'response'],
  ],
};

const AS = decoders('openai-agents', {
  handoff: (data: unknown) => ({ from: valueAt(data, 'from_agent'), to: valueAt(data, 'to_agent') }),
  verdict: (triggered: unknown) => (triggered === true ? 'Triggered' : 'Passed'),
});

function open(span: Node): OpenSpan {
  const data = span.at(DATA);
  const type = firstAt(data, [['data', 'sdk_span_type'], ['type']])?.value;
  const usage = firstAt(data, [['usage'], ['data', 'usage'], ['response', 'usage']]);
  return {
    role: ROLES.get(type) ?? 'chain',
    failed: span.at('error').exists,
    timeUnit: 1_000_000n,
    get(field) {
      if (type === 'handoff' && field === 'arguments') return data.via(AS.handoff);
      if (type === 'guardrail' && field === 'output') return data.at('triggered').via(AS.verdict);
      // The output of speech is its sound.
      return type === 'speech' && field === 'output' ? null : firstAt(span, FIELDS[field]);
    },
    usage: (field) => figuresIn(usage, field),
  };
}

function isSpan(record: unknown): boolean {
  return valueAt(record, 'object') === 'trace.span' && valueAt(record, DATA) !== undefined;
}

function isTrace(record: unknown): boolean {
  return valueAt(record, 'object') === 'trace' && valueAt(record, 'workflow_name') !== undefined;
}

function traceOf(node: Node): Aside {
  return { node, label: 'Trace', run: { id: node.at('id').string ?? '', label: node.at('workflow_name').string } };
}

/** The SDK's own exporter sends its records as `data`. */
function* contents(record: JsonDocument): Iterable<Node | Aside> {
  const items =
    record.keys.includes('workflow_name') && !record.count('spans')
      ? [wholeRecord(record)]
      : record.items(record.count('spans') ? 'spans' : 'data');
  for (const item of items) yield isTrace(item.value) ? traceOf(item) : item;
}

function holdsSpans({ records }: Head): boolean {
  const firstItems = (record: unknown): unknown[] => [record, valueAt(record, 'data', 0), valueAt(record, 'spans', 0)];
  return records.flatMap(firstItems).some((item) => isSpan(item) || isTrace(item));
}

const [spans, history] = [spansOf({ isSpan, contents, open }), payloadsOf(agentsDialect)];

/** The OpenAI Agents SDK: the records that a tracing processor saved, or the history of its JavaScript version. */
export const openAiAgents: Format = {
  id: 'openai-agents',
  label: 'OpenAI Agents SDK',
  recognise: (head) => holdsSpans(head) || (head.layout !== 'document' && agentsDialect.recognise(head.records)),
  ...spans,
  readRecords: (context) => (holdsSpans(context.head) ? spans : history).readRecords(context),
};
