import { decoders } from '../source/decoders';
import type { JsonDocument } from '../source/document';
import type { Node } from '../source/node';
import type { Format } from './format';
import { otelSpans } from './otel/adapter';
import { Attributes, AttributeValues } from './otel/attributes';
import { spansIn } from './otel/shapes';
import { firstOf } from './shared/nodes';
import { type Aside, layered, type OpenSpan, type Role, type SpanField, type WorkField } from './spans/adapter';
import { figuresIn, unpacked } from './spans/fields';
import { partsOf } from './spans/messages';
import { spansOf } from './spans/reader';

const ROLES = new Map<unknown, Role>([
  ['CHAT_MODEL', 'model'],
  ['LLM', 'model'],
  ['TOOL', 'tool'],
  ['AGENT', 'agent'],
  ...['RETRIEVER', 'EMBEDDING', 'RERANKER', 'MEMORY', 'GUARDRAIL', 'EVALUATOR'].map((type) => [type, 'step'] as const),
]);

const NAMES: Partial<Record<SpanField | WorkField, string[]>> = {
  traceId: ['mlflow.traceRequestId'],
  model: ['mlflow.llm.model', 'model', 'model_name'],
  arguments: ['mlflow.spanInputs'],
  input: ['mlflow.spanInputs'],
  result: ['mlflow.spanOutputs'],
  output: ['mlflow.spanOutputs'],
};

const AS = decoders('mlflow', {
  // Older releases number the spans that share a name, and LlamaIndex has a span for each method of a tool.
  toolName: (name: unknown) =>
    typeof name === 'string' ? name.replace(/_\d+$/, '').replace(/\.(?:a?call|__call__)$/, '') : name,
});

/** The span is OpenTelemetry's, but every attribute holds JSON text. */
function open(node: Node): OpenSpan {
  const attributes = new Attributes(node);
  // A request or a response is asked for several times.
  const parsed = new Map<string, Node | null>();
  function get(...names: string[]): Node | null {
    const name = names.find((each) => (attributes.value(each) ?? 'null') !== 'null');
    if (name === undefined) return null;
    if (!parsed.has(name)) parsed.set(name, attributes.get([name])?.via(unpacked) ?? null);
    return parsed.get(name) ?? null;
  }
  const plain = otelSpans.open(node);
  const role = ROLES.get(get('mlflow.spanType')?.value) ?? 'chain';
  const modelIn = (side: Node | null): Node | null => side && firstOf(side, 'model');
  const usage =
    get('mlflow.chat.tokenUsage', 'usage') ?? (role === 'model' ? get('mlflow.spanOutputs')?.at('usage') : null);
  const own: OpenSpan = {
    role,
    failed: false,
    timeUnit: plain.timeUnit,
    mayBeRelayed: true,
    get(field) {
      if (field === 'tool') return get('name') ?? node.at('name').via(AS.toolName);
      const value = get(...(NAMES[field] ?? []));
      return field === 'model'
        ? (value ?? modelIn(get('mlflow.spanOutputs')) ?? modelIn(get('mlflow.spanInputs')))
        : value;
    },
    usage: (field) => figuresIn(field === 'costUsd' ? get('mlflow.llm.cost') : usage, field),
    messages(side) {
      // Where a release lists the messages in OpenAI's shape, the last one is the response.
      const listed = role === 'model' ? get('mlflow.chat.messages')?.items() : undefined;
      const count = (listed?.length ?? 0) - Number(listed?.at(-1)?.at('role').value === 'assistant');
      return (
        (side === 'input' ? listed?.slice(0, count) : listed?.slice(count))?.flatMap((message) =>
          partsOf(message, side),
        ) ?? []
      );
    },
  };
  return layered(own, [plain]);
}

function* contents(record: JsonDocument): Iterable<Node | Aside> {
  if (record.keys.includes('info')) yield { node: record.get('info'), label: 'Trace' };
  yield* otelSpans.contents(record);
}

function isOwnSpan(span: unknown): boolean {
  return new AttributeValues(span).hasAny(['mlflow.spanType']);
}

/** MLflow's traces, whole or as the `traces.json` of their artifacts, in versions 2 and 3. */
export const mlflow: Format = {
  id: 'mlflow',
  label: 'MLflow trace',
  recognise: ({ records }) => records.some((record) => [...spansIn(record)].some(isOwnSpan)),
  ...spansOf({ ...otelSpans, contents, open }),
};
