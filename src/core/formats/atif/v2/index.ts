// ATIF v2: JSON Lines of whole steps, or of the events that make them up.
import { oneLine } from '../../../display/text';
import { Builder } from '../../../model/builder';
import { asString, type Node, valueAt } from '../../../source/node';
import { builderOfRun } from '../../containers/runs';
import type { RecordReader } from '../../format';
import { Trajectory } from './trajectory';

export function isV2Row(record: unknown): boolean {
  const version = valueAt(record, 'meta', 'schema_version');
  if (valueAt(record, 'type') === 'meta') return typeof version === 'string' && version.startsWith('ATIF-v');
  // The header may be missing.
  const mark = valueAt(record, 'event', 'event_id') ?? valueAt(record, 'step', 'step_id');
  return (
    mark !== undefined &&
    valueAt(record, 'trajectory_id') !== undefined &&
    /^(?:event|step)$/.test(asString(valueAt(record, 'type')))
  );
}

/** Sorts the rows by trajectory. One that is no sub-agent or discarded branch of another is a run. */
export class RowReader implements RecordReader {
  /** Null for one that belongs to a run which is not read. */
  private readonly trajectories = new Map<string, Trajectory | null>();
  private runs = 0;

  constructor(private readonly builder: Builder) {}

  record(row: Node): void {
    const { builder } = this;
    const type = row.at('type').string ?? '';
    const holder = type === 'event' ? row.at('event') : row;
    const id = row.at('trajectory_id').string;
    if (type === 'meta') {
      const version = row.at('meta', 'schema_version');
      builder.saw.version(version, version.string, 'ATIF-v2.x');
      builder.note(row, 'Header');
    } else if (type === 'extension') builder.note(row, oneLine(row.at('extension', 'namespace').string ?? type, 60));
    else if (holder.at('session').exists) {
      builder.trace.title ??= holder.at('session', 'title').string ?? null;
      builder.note(row, 'Session');
    } else if (id === undefined || !/^(?:event|trajectory|step)$/.test(type))
      builder.unknown(row, oneLine(type || 'Record', 60));
    else {
      if (!this.trajectories.has(id)) this.trajectories.set(id, this.start(id, row, holder.at('trajectory')));
      this.trajectories.get(id)?.read(holder, type === 'event');
    }
  }

  private start(id: string, row: Node, header: Node): Trajectory | null {
    const { trace, thread } = this.builder;
    const reason = header.at('parent_reason').string ?? 'subagent';
    const parent = this.trajectories.get(header.at('parent_trajectory_id').string ?? '');
    if (parent !== undefined && reason !== 'fork' && reason !== 'continuation')
      return parent?.child(id, row, header, reason) ?? null;
    const label = oneLine(header.at('title').string ?? header.at('agent', 'name').string ?? id, 120);
    // A file that is read as a sub-agent's has no runs of its own.
    if (!thread.parent) trace.declareRun({ id, label });
    const builder = thread.parent ? new Builder(trace, thread) : builderOfRun(this.builder, id);
    if (!builder) return null;
    if (this.runs++ > 0) builder.marker(row, 'info', `Trajectory ${oneLine(id, 60)}`);
    return new Trajectory(builder);
  }
}
