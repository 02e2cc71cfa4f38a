// A trace as one ATIF trajectory, with its sub-agents embedded.
import { spaced } from '../../display/text';
import { plural } from '../../display/units';
import { READING_WORDS } from '../../display/words';
import { type Call, type Thread } from '../../model/events';
import type { Material } from '../material';
import { type Grouping, groupSteps } from './grouping';
import { jsonPieces, LazyJson, lazyList } from '../json';
import { extraOf, type Members, StepWriter } from './steps';
import { Ledger } from './usage';

/** The first version that embeds sub-agents. */
const VERSION = 'ATIF-v1.7';
const UNASSIGNED = 'Usage that the log charges to no request';

class Trajectories {
  private readonly grouping: Grouping;
  private readonly ledger: Ledger;
  private readonly writer: StepWriter;
  private subAgents = 0;

  constructor(private readonly material: Material) {
    this.grouping = groupSteps(material.trace);
    this.ledger = new Ledger(material.trace, material.summary.usage);
    this.writer = new StepWriter(material, this.ledger);
    material.advance(this.grouping.leftOut);
  }

  *members(thread: Thread, id: string): Iterable<[string, unknown], void> {
    const { material } = this;
    const { summary } = material;
    const isRoot = thread.parent === null;
    const ids = new Map(thread.subAgents.map((subAgent) => [subAgent, `sub-agent-${++this.subAgents}`]));
    let count = 0;
    const numbered = (step: Members): LazyJson => new LazyJson(Object.entries({ step_id: ++count, ...step }));

    yield ['schema_version', VERSION];
    yield ['session_id', summary.traceId ?? material.fileName];
    yield ['trajectory_id', id];
    yield ['agent', { name: isRoot ? summary.format : material.label(thread.name), version: 'unknown' }];
    if (isRoot) yield ['notes', this.notes()];
    yield ['steps', lazyList(this.steps(thread, ids), numbered)];
    if (isRoot) yield ['final_metrics', this.ledger.finalMetrics(count)];
    const embedded = lazyList(ids, ([subAgent, subId]) => new LazyJson(this.members(subAgent, subId)));
    if (ids.size > 0) yield ['subagent_trajectories', embedded];
    const about = isRoot ? { title: summary.title ?? undefined, sections: material.sections } : {};
    yield ['extra', extraOf({ status: thread.status, ...about })];
  }

  private *steps(thread: Thread, ids: ReadonlyMap<Thread, string>): Iterable<Members> {
    const started = new Map<Call | null, string[]>();
    for (const [{ call }, id] of ids) if (!started.get(call)?.push(id)) started.set(call, [id]);
    const steps = this.grouping.steps.get(thread) ?? [];
    if (steps.length === 0) yield { source: 'system', message: 'The log records no conversation.' };
    for (const step of steps) {
      yield step.kind === 'agent' ? this.writer.agent(step, (call) => started.get(call)) : this.writer.entry(step);
    }
    const metrics = thread.parent === null && this.ledger.unassigned;
    if (metrics)
      yield { source: 'agent', message: '', metrics, extra: extraOf({ no_request: true, label: UNASSIGNED }) };
  }

  private notes(): string {
    const { material, grouping } = this;
    return spaced(
      `Exported by Agent Trace Inspector from the format "${material.summary.formatLabel}".`,
      material.isRedacted && 'Keys and home-folder names are masked.',
      READING_WORDS[material.summary.reading]?.meaning,
      material.summary.damaged && 'The log is damaged; this is all that could be read.',
      material.summary.usageIsLowerBound && 'Token counts are a lower bound.',
      grouping.leftOut > 0 && `Left out: ${plural(grouping.leftOut, 'bookkeeping record')}.`,
    );
  }
}

export function atifPieces(material: Material): Iterable<string> {
  return jsonPieces(new LazyJson(new Trajectories(material).members(material.trace.main, 'main')));
}
