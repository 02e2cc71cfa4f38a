import { oneLine } from '../display/text';
import type { Usage } from '../model/values';
import { documentOf, type JsonDocument } from '../source/document';
import { isObject, type Node, valueAt } from '../source/node';
import type { Format } from './format';
import { Attributes } from './otel/attributes';
import { NAMES, roleOf } from './otel/conventions';
import { firstAt, firstOf, firstPathIn, wholeRecord } from './shared/nodes';
import { factOf } from './shared/sections';
import type { Aside, OpenSpan, Role } from './spans/adapter';
import { type FieldPaths, unpacked } from './spans/fields';
import { spansOf } from './spans/reader';
import { toolMessageOf } from './spans/results';

const ROLES = new Map<unknown, Role>([
  ['GENERATION', 'model'],
  ['TOOL', 'tool'],
  ['AGENT', 'agent'],
  ...['RETRIEVER', 'EVALUATOR', 'EMBEDDING', 'GUARDRAIL'].map((type) => [type, 'step'] as const),
  ...['SPAN', 'EVENT', 'CHAIN'].map((type) => [type, 'chain'] as const),
]);

/** The API writes camel case, and the export to a storage bucket snake case. */
const FIELDS: FieldPaths = {
  traceId: [['traceId'], ['trace_id']],
  id: [['id']],
  parentId: [['parentObservationId'], ['parent_observation_id']],
  name: [['name']],
  start: [['startTime'], ['start_time']],
  end: [['endTime'], ['end_time']],
  status: [['level']],
  error: [['statusMessage'], ['status_message']],
  model: [['model'], ['providedModelName'], ['provided_model_name']],
};

const PAYLOADS: Partial<Record<string, string>> = {
  input: 'input',
  arguments: 'input',
  output: 'output',
  result: 'output',
};

/** The keys are free, and integrations differ in whether details are apart from `input` and `output`. Widest first. */
const TOKEN_KEYS = [
  { inputTokens: /input|^prompt_details/, outputTokens: /output|^completion_details/ },
  { inputTokens: /input/, outputTokens: /output/ },
  { inputTokens: /^input$/, outputTokens: /^output$/ },
];
const CACHE_KEYS = { cacheReadTokens: /cache.*read|cached/, cacheWriteTokens: /cache.*(?:creation|write)/ };

function figuresOf(observation: Node, field: keyof Usage): Node[] {
  if (field === 'costUsd') {
    const cost = firstAt(observation, [['costDetails', 'total'], ['cost_details', 'total'], ['calculatedTotalCost']]);
    return cost?.number ? [cost] : [];
  }
  // Older observations have `usage`, with zeros for what is unknown.
  const legacy = observation.at('usage');
  const hasTokens = legacy.at('total').number && (legacy.at('unit').value ?? 'TOKENS') === 'TOKENS';
  const detailed = firstOf(observation, 'usageDetails', 'usage_details');
  const details = hasTokens && Object.keys(detailed?.value ?? {}).length === 0 ? legacy : detailed;
  if (!isObject(details?.value)) return [];
  const keys = Object.keys(details.value).filter((key) => !key.endsWith('Cost'));
  const matching = (pattern: RegExp): Node[] => keys.filter((key) => pattern.test(key)).map((key) => details.at(key));
  if (field === 'cacheReadTokens' || field === 'cacheWriteTokens') return matching(CACHE_KEYS[field]).slice(0, 1);
  const sumOf = (pattern: RegExp): number => matching(pattern).reduce((sum, { number = 0 }) => sum + number, 0);
  const fitsTotal = ({ inputTokens, outputTokens }: (typeof TOKEN_KEYS)[number]): boolean =>
    sumOf(inputTokens) + sumOf(outputTokens) === details.at('total').number;
  return matching((TOKEN_KEYS.find(fitsTotal) ?? TOKEN_KEYS[1])?.[field] ?? /^$/);
}

function open(observation: Node): OpenSpan {
  const parsed: Partial<Record<string, Node>> = {};
  const payload = (key: string): Node | null => (parsed[key] ??= firstOf(observation, key)?.via(unpacked)) ?? null;
  // What came in through OpenTelemetry keeps its attributes.
  const attributes = new Attributes(observation.at('metadata').via(unpacked));
  const role = ROLES.get(observation.at('type').value) ?? 'chain';
  const isPlainTool = role === 'chain' && (roleOf(attributes) === 'tool' || toolMessageOf(payload('output')));
  return {
    role: isPlainTool ? 'tool' : role,
    failed: observation.at('level').value === 'ERROR',
    timeUnit: 1_000_000n,
    get(field) {
      if (field === 'tool' || field === 'callId' || field === 'finishReason') return attributes.get(NAMES[field]);
      const key = PAYLOADS[field];
      return key ? payload(key) : firstAt(observation, FIELDS[field]);
    },
    usage: (field) => figuresOf(observation, field),
  };
}

function isObservation(record: unknown): boolean {
  const has = (field: 'traceId' | 'start'): boolean => firstPathIn(record, FIELDS[field] ?? []) !== undefined;
  const isOwn =
    isObject(record) && ['level', 'parentObservationId', 'parent_observation_id'].some((key) => key in record);
  return isOwn && ROLES.has(record.type) && has('traceId') && has('start');
}

/** A trace may have several scores, each with a name. */
function describeTrace(node: Node): Aside {
  const scores = node.at('scores').items();
  const metadata = scores.flatMap((score) =>
    factOf(oneLine(score.at('name').string ?? 'Score', 60), firstOf(score, 'stringValue', 'value')?.value),
  );
  const [id = '', label] = [node.at('id').string, node.at('name').string];
  const run = {
    id,
    label,
    ...(scores.length > 0 && { metadata }),
    ...(scores.length === 1 && { score: scores[0]?.at('value').number }),
  };
  return { node, label: 'Trace', run };
}

function* contents(record: JsonDocument): Iterable<Node | Aside> {
  const isTrace = record.keys.includes('observations') && record.keys.includes('id');
  const trace = isTrace ? wholeRecord(record) : record.get('trace');
  if (trace.exists) yield describeTrace(trace);
  // A download repeats the list inside the trace.
  const holder = record.count('observations') ? record : documentOf(trace);
  for (const observation of holder.items('observations')) if (observation.string === undefined) yield observation;
  yield* record.items('data');
}

/** Langfuse's traces and observations, as its download, API and bucket export write them. */
export const langfuse: Format = {
  id: 'langfuse',
  label: 'Langfuse trace',
  recognise: ({ records }) =>
    records.some((record) =>
      [
        record,
        valueAt(record, 'observations', 0),
        valueAt(record, 'trace', 'observations', 0),
        valueAt(record, 'data', 0),
      ].some(isObservation),
    ),
  ...spansOf({ isSpan: isObservation, contents, open }),
};
