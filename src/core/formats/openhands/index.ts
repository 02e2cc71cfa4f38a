import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { asString, isObject, type Node, valueAt } from '../../source/node';
import { Runs } from '../containers/runs';
import type { Format, RecordReader } from '../format';
import { wholeRecord } from '../shared/nodes';
import { factOf, factsOf } from '../shared/sections';
import { StatedSpend } from '../shared/stated-spend';
import { ClassicEvents, endWithError } from './classic';
import { totalOf } from './metrics';
import { SdkEvents } from './sdk';

/** Of the servers' answers. */
const EVENT_LISTS = ['items', 'events', 'trajectory'];

function isEvent(value: unknown): boolean {
  if (
    !isObject(value) ||
    !/^(?:agent|user|environment)$/.test(asString(value.source)) ||
    !('id' in value && 'timestamp' in value)
  )
    return false;
  if (typeof value.kind === 'string') return /(?:Event|Observation)$/.test(value.kind);
  return (
    (typeof value.action === 'string' && isObject(value.args)) ||
    (typeof value.observation === 'string' && 'extras' in value)
  );
}

/** The oldest results pair each action with its observation. */
function isResult(value: unknown): boolean {
  const first = valueAt(value, 'history', 0);
  return isEvent(first) || isEvent(valueAt(first, 0));
}

class Events implements RecordReader {
  private readonly spend: StatedSpend;
  private readonly classic: ClassicEvents;
  private readonly sdk: SdkEvents;
  private readonly runs: Runs;

  constructor(private readonly builder: Builder) {
    this.spend = new StatedSpend(builder);
    this.classic = new ClassicEvents(builder, this.spend);
    this.sdk = new SdkEvents(builder, this.spend);
    this.runs = new Runs(builder);
  }

  record(record: Node): void {
    if (record.at('kind').string) this.sdk.read(record);
    else if (record.first('action', 'observation').string) this.classic.read(record);
    else if (record.first('instance_id', 'history').exists) this.readResult(record);
    else if (record.exists) this.builder.unknown(record, 'Record');
  }

  /** One instance of an evaluation. */
  private readResult(result: Node): void {
    const [task, error] = [result.at('instance_id').string, result.at('error')];
    const verdict = [
      result.at('report', 'resolved'),
      result.at('test_result', 'report', 'resolved'),
      result.at('test_result', 'result'),
    ]
      .map(({ value }) => value)
      .find((value) => typeof value === 'boolean');
    const metadata = [
      ...factOf('Task', task),
      ...factsOf(result.at('metadata').value, { agent_class: 'Agent', dataset: 'Dataset' }),
      ...factOf('Resolved', verdict),
    ];
    const id = this.runs.nextId(task && oneLine(task, 100));
    const label = oneLine(result.at('instance', 'problem_statement').string ?? result.at('instruction').string ?? id);
    const builder = this.runs.start(
      { id, label, score: verdict === undefined ? undefined : Number(verdict), metadata },
      result,
    )?.builder;
    if (!builder) return;
    const events = new Events(builder);
    for (const entry of result.at('history').items())
      for (const event of Array.isArray(entry.value) ? entry.items() : [entry]) events.record(event);
    events.spend.reach(totalOf([result.at('metrics')]));
    builder.clock.now = null;
    const patch = result.at('test_result', 'git_patch');
    if (patch.string) builder.marker(patch, 'info', 'Patch', patch);
    if (error.string && builder.thread.status !== 'failed') endWithError(builder, error, error);
    builder.turn.resultsNotRecorded();
  }
}

/** OpenHands' events, classic or of its SDK, and the results of its evaluations. */
export const openHands: Format = {
  id: 'openhands',
  label: 'OpenHands events',
  traits: { cacheAccounting: 'included', epochClock: true },
  recognise: ({ records }) =>
    records.some(
      (record) => isEvent(record) || isResult(record) || EVENT_LISTS.some((key) => isEvent(valueAt(record, key, 0))),
    ),
  *readDocument(document, { builder }) {
    const events = new Events(builder);
    const list = EVENT_LISTS.find((key) => document.count(key));
    for (const event of list ? document.items(list) : [wholeRecord(document)]) yield events.record(event);
  },
  readRecords: ({ builder }) => new Events(builder),
};
