import { decoders, withArgs } from '../source/decoders';
import { documentOf, type JsonDocument } from '../source/document';
import { isObject, type Node, valueAt } from '../source/node';
import type { Format } from './format';
import { firstAt, type Path, wholeRecord } from './shared/nodes';
import type { OpenSpan, Role } from './spans/adapter';
import { type FieldPaths, figuresIn } from './spans/fields';
import { spansOf } from './spans/reader';

/** The lists of an ingestion batch, and of a query's answer. */
const LISTS = ['post', 'patch', 'runs'];

const ROLES = new Map<unknown, Role>([
  ['llm', 'model'],
  ['tool', 'tool'],
  ['retriever', 'step'],
  ['embedding', 'step'],
]);

const MESSAGE = ['outputs', 'generations', 0, 0, 'message'] as const;

const FIELDS: FieldPaths = {
  traceId: [['trace_id']],
  id: [['id']],
  parentId: [['parent_run_id']],
  name: [['name']],
  start: [['start_time']],
  end: [['end_time']],
  status: [['error']],
  error: [['error']],
  model: [
    ['outputs', 'llm_output', 'model_name'],
    ['outputs', 'model'],
    ['extra', 'metadata', 'ls_model_name'],
    ['inputs', 'model'],
  ],
  finishReason: [['outputs', 'generations', 0, 0, 'generation_info', 'finish_reason']],
  callId: [['extra', 'tool_call_id']],
  arguments: [['inputs']],
  result: [['outputs', 'output'], ['outputs']],
  input: [['inputs']],
  output: [['outputs']],
};

const USAGE: Path[] = [
  ['outputs', 'usage_metadata'],
  ['extra', 'metadata', 'usage_metadata'],
  [...MESSAGE, 'kwargs', 'usage_metadata'],
  [...MESSAGE, 'usage_metadata'],
  ['outputs', 'llm_output', 'token_usage'],
  ['outputs', 'llmOutput', 'tokenUsage'],
  ['outputs', 'usage'],
];

/** `dotted_order` lists the run's ancestors and then itself, each as a time, "Z" and an id. */
const ANCESTORS: Partial<Record<string, number>> = { traceId: 0, parentId: -2, id: -1 };
const AS = decoders('langsmith', {
  ancestor: (order: unknown, index: number) =>
    typeof order === 'string' ? order.split('.').at(index)?.split('Z')[1] : undefined,
  // LangChain wraps the arguments of a tool that it is given as one text.
  arguments: (inputs: unknown) => (isObject(inputs) && Object.keys(inputs).join() === 'input' ? inputs.input : inputs),
});

function open(run: Node, post?: OpenSpan): OpenSpan {
  const type = run.at('run_type').string;
  const role = type === undefined ? (post?.role ?? 'other') : (ROLES.get(type) ?? 'chain');
  // An exported parent repeats the totals of its children, with zeros where there are none.
  const totals = role === 'model' && run.at('total_tokens').number ? run : null;
  return {
    role,
    failed: Boolean(run.at('error').value),
    timeUnit: 1_000_000n,
    isUpdate: true,
    get(field) {
      const own = firstAt(run, FIELDS[field]);
      const index = ANCESTORS[field];
      if (own || index === undefined) return field === 'arguments' && own ? own.via(AS.arguments) : own;
      const listed = run.at('dotted_order').via(withArgs(AS.ancestor, index));
      return listed.exists ? listed : null;
    },
    usage(field) {
      // A chain may pass a model's message on, with its usage. A patch without its post may be of any kind.
      const figures = role === 'model' || role === 'other' ? figuresIn(firstAt(run, USAGE), field) : [];
      return figures.length > 0 ? figures : figuresIn(totals, field);
    },
  };
}

function isRun(record: unknown): boolean {
  if (!isObject(record)) return false;
  if (typeof record.dotted_order === 'string') return /^\d{8}T\d+Z/.test(record.dotted_order);
  return typeof record.run_type === 'string' && ['id', 'start_time', 'inputs'].every((key) => key in record);
}

function* contents(record: JsonDocument): Iterable<Node> {
  const lists = record.keys.includes('child_runs') ? [[wholeRecord(record)]] : LISTS.map((key) => record.items(key));
  for (const list of lists) {
    for (const run of list) {
      yield run;
      if (run.at('child_runs', 0).exists) lists.push(documentOf(run).items('child_runs'));
    }
  }
}

/** LangSmith's runs: exported as a list or a tree, or as its clients send them, each as a post and a patch. */
export const langSmith: Format = {
  id: 'langsmith',
  label: 'LangSmith runs',
  recognise: ({ records }) =>
    records.some((record) => isRun(record) || LISTS.some((key) => isRun(valueAt(record, key, 0)))),
  ...spansOf({
    isSpan: (record) =>
      (isRun(record) || valueAt(record, 'operation') === 'patch') && valueAt(record, 'child_runs', 0) === undefined,
    contents,
    open,
  }),
};
