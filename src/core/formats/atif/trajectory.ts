import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { addUsage, usageOf } from '../../model/usage';
import type { JsonDocument } from '../../source/document';
import { OWN_KEY } from './own-fields';
import { agentSchema, finalMetricsSchema } from './schemas';
import { Steps } from './steps';
import { type Embedded, SubAgents } from './sub-agents';
import { addUnitemised, checkTotals } from './totals';
import { Validator } from './validator';

const STATUSES = ['running', 'completed', 'failed', 'interrupted', 'unknown'] as const;
const IDENTITY = { schema_version: 'Schema', session_id: 'Session', trajectory_id: 'Trajectory' };

function describe(builder: Builder, root: JsonDocument): void {
  const agent = root.get('agent');
  const name = [agent.at('name').string, agent.at('version').string].filter(Boolean).join(' ');
  const identity = Object.entries(IDENTITY).map(([key, label]) => ({ label, value: root.get(key).string }));
  const facts = [{ label: 'Agent', value: name }, ...identity].flatMap(({ label, value }) =>
    value ? { label, value: oneLine(value) } : [],
  );
  builder.trace.sections.push({ title: 'Trajectory', facts });
  builder.trace.usageNotes.add(
    "Totals add up the steps' metrics, with sub-agents and without copied context. Input includes cached tokens.",
  );
}

/** Yields after each step, and for each embedded trajectory at the point where it belongs. */
function* readOne({ document, builder }: Embedded, path: string, isEmbedded: boolean): Iterator<Embedded | null, void> {
  const validator = new Validator(builder);
  const linksBefore = builder.trace.links.length;
  validator.checkRoot(document, isEmbedded);
  const agent = document.get('agent');
  if (agent.exists || document.isWhole) validator.fits(agent, agentSchema, 'agent');
  const subAgents = new SubAgents(builder, validator, path, document);
  const model = agent.at('model_name').string ?? agent.at('model').string;
  const steps = new Steps(builder, validator, model);
  const sums = usageOf();
  for (const step of document.items('steps')) {
    const before = builder.current;
    const delegations = steps.read(step);
    if (builder.current !== before) addUsage(sums, builder.current?.usage ?? null);
    for (const delegation of delegations) yield subAgents.follow(delegation);
    yield null;
  }
  // A last call, such as `finish`, often has no result.
  builder.turn.resultsNotRecorded();
  builder.clock.now = null;
  yield* subAgents.rest();

  const stated = document.get('extra').at(OWN_KEY, 'status').value;
  const status = STATUSES.find((known) => known === stated);
  if (status) builder.turn.stated(status);
  const next = document.get('continued_trajectory_ref');
  if (next.string) {
    builder.marker(next, 'info', `Continues in ${oneLine(next.string, 120)}`);
    builder.turn.stated('unknown');
  }
  for (const key of ['agent', 'notes', 'final_metrics', 'extra']) {
    const node = document.get(key);
    if (node.exists) builder.note(node, key, node.string ? node : null);
  }
  const metrics = document.get('final_metrics');
  if (!metrics.exists || !validator.fits(metrics, finalMetricsSchema, 'set of final metrics')) return;
  checkTotals(builder, metrics, sums);
  // The totals may cover a linked file, which will be counted when it is read.
  if (!isEmbedded && builder.trace.links.length === linksBefore) addUnitemised(builder, metrics);
}

/** A stack stands in for recursion, since the file sets the depth of its sub-agents. */
export function* readTrajectory(builder: Builder, document: JsonDocument, path: string): Iterable<void> {
  if (builder.trace.sections.length === 0) describe(builder, document);
  const stack = [readOne({ document, builder }, path, false)];
  for (let top; (top = stack.at(-1));) {
    const { done, value } = top.next();
    if (done) stack.pop();
    else if (value) stack.push(readOne(value, path, true));
    yield;
  }
}
