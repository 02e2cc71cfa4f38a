import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import type { Run } from '../../model/run';
import { runAtOnce } from '../../slices';
import { documentOf, type JsonDocument } from '../../source/document';
import { isObject, type Node, numberOf, valueAt } from '../../source/node';
import { Runs } from '../containers/runs';
import type { Format, RecordReader } from '../format';
import { endInFailure } from '../shared/failure';
import { membersOf, wholeRecord } from '../shared/nodes';
import { addSection, factOf, factsOf } from '../shared/sections';
import { Sample } from './sample';

/** Inspect's own values for correct, partly correct, incorrect and no answer. */
const GRADES = new Map<unknown, number>([
  ['C', 1],
  ['P', 0.5],
  ['I', 0],
  ['N', 0],
  [true, 1],
  [false, 0],
]);
const MAX_METADATA = 20;

function isHeader(value: unknown): boolean {
  return (
    isObject(value) &&
    'version' in value &&
    ['task', 'model'].every((key) => typeof valueAt(value.eval, key) === 'string')
  );
}

function isSample(value: unknown): boolean {
  return (
    isObject(value) && ['id', 'epoch', 'input', 'target'].every((key) => key in value) && Array.isArray(value.messages)
  );
}

function describe(sample: Node, task: string | undefined): Omit<Run, 'id'> {
  const [input, scores] = [sample.at('input'), membersOf(sample.at('scores'))];
  const prompt =
    input
      .items()
      .find((message) => message.at('role').value === 'user')
      ?.at('content') ?? input;
  const grade = (scores[0]?.[1] ?? sample.at('score')).at('value').value;
  const metadata = [
    ...factOf('Task', task),
    ...factsOf(sample.value, { id: 'Sample', epoch: 'Epoch' }),
    ...factOf('Target', sample.at('target').value || undefined),
    ...scores.flatMap(([scorer, score]) => factOf(`Score by ${scorer}`, score.at('value').value)),
    ...membersOf(sample.at('metadata'))
      .slice(0, MAX_METADATA)
      .flatMap(([key, { value }]) => factOf(key, value)),
  ];
  return {
    label: oneLine(prompt.string ?? prompt.at(0, 'text').string ?? 'Sample'),
    score: GRADES.get(grade) ?? numberOf(grade),
    metadata: metadata.map(({ label, value }) => ({ label: oneLine(label, 60), value: value && oneLine(value, 300) })),
  };
}

class Log implements RecordReader {
  private readonly runs: Runs;
  private task: string | undefined;

  constructor(private readonly builder: Builder) {
    this.runs = new Runs(builder);
  }

  record(record: Node): void {
    if (isHeader(record.value)) runAtOnce(this.readLog(documentOf(record)));
    else if (Array.isArray(record.at('messages').value)) this.readSample(record);
    else if (record.exists) this.builder.unknown(record, 'Record');
  }

  *readLog(log: JsonDocument): Iterable<void> {
    const { trace } = this.builder;
    const [spec, error] = [log.get('eval'), log.get('error')];
    this.task = spec.at('task').string;
    trace.title ??= this.task ? oneLine(this.task) : null;
    const metrics = log
      .get('results')
      .at('scores')
      .items()
      .flatMap((score) =>
        membersOf(score.at('metrics')).flatMap(([name, metric]) =>
          factOf(`${score.at('name').string ?? 'Score'}: ${name}`, metric.at('value').value),
        ),
      );
    const facts = [
      ...factsOf(spec.value, { task: 'Task', model: 'Model', created: 'Created' }),
      ...factOf('Status', log.get('status').value),
      ...metrics,
    ];
    addSection(trace, 'Evaluation', facts);
    for (const sample of log.items('samples')) yield this.record(sample);
    // A sample that failed tells the same error itself.
    if (error.exists && trace.traceId === null && !log.count('samples'))
      endInFailure(this.builder, 'run', error, 'The evaluation failed', error.at('message'));
  }

  private readSample(sample: Node): void {
    const name = factOf('', sample.at('id').value)[0]?.value;
    const id = this.runs.nextId(name ? `${oneLine(name, 100)}_epoch_${sample.at('epoch').number ?? 1}` : undefined);
    const run = this.runs.start({ id, ...describe(sample, this.task) }, sample);
    if (run) new Sample(run.builder, sample).read();
  }
}

/** A log of Inspect: its JSON, or the members of an `.eval` archive. */
export const inspect: Format = {
  id: 'inspect',
  label: 'Inspect evaluation',
  traits: { cacheAccounting: 'separate', epochClock: true },
  recognise: ({ records: [first] }) => isHeader(first) || isSample(first),
  *readDocument(document, { builder }) {
    const log = new Log(builder);
    if (document.keys.includes('eval')) yield* log.readLog(document);
    else log.record(wholeRecord(document));
  },
  readRecords: ({ builder }) => new Log(builder),
};
