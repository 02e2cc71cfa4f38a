import { headOf } from '../display/text';
import { prettyJson } from '../model/content';
import { type Call, isCounted, statusOf } from '../model/events';
import { maskSecrets } from '../secrets/masking';
import { describeCall } from '../views/cards';
import { countProblems } from '../views/findings';
import type { Inspection } from '../views/inspection';
import { labelOf } from '../views/lines';
import { summaryOf } from '../views/summary';
import { align, numbering } from './align';
import { actingArguments, differingArguments, neutralFields, resultsDiffer } from './call-content';
import { digestOf } from './digest';
import { likeness, signatureOf, type Sketch } from './likeness';
import { differingTools, type Figures, totalsOf } from './totals';
import type { Both, DifferingPart, ComparedCall, ComparedRow, ComparedRows, ComparisonOverview, Side } from './types';

/** The start of an argument is enough to tell which call it resembles. */
const SKETCHED_CHARS = 2000;

interface Sketched extends Sketch {
  call: Call;
  view: ComparedCall;
}

function sketchCalls({ trace }: Inspection, numberOf: (text: string) => number): Sketched[] {
  const startOf = (value: unknown): string =>
    headOf(typeof value === 'string' ? value : prettyJson(value), SKETCHED_CHARS);
  return trace.calls.filter(isCounted).map((call, index) => {
    const { toolKind, headline } = describeCall(call);
    const acting = actingArguments(call);
    const family = toolKind === 'other' ? `tool ${call.name}` : toolKind === 'patch' ? 'edit' : toolKind;
    return {
      key: numberOf(digestOf([call.name, acting])),
      family: numberOf(family),
      name: numberOf(call.name),
      headline: numberOf(headline),
      signature: signatureOf([...neutralFields(call, acting).values()].map(startOf).join(' ')),
      call,
      view: {
        index,
        name: labelOf(call),
        toolKind,
        headline: maskSecrets(headline),
        status: statusOf(call),
        durationMs: call.durationMs,
      },
    };
  });
}

function changesOf(a: Sketched, b: Sketched): DifferingPart[] {
  const isSameTool = a.name === b.name;
  const outcomes = [a.view.status, b.view.status];
  const changes: Record<DifferingPart, boolean> = {
    tool: !isSameTool,
    arguments: isSameTool ? a.key !== b.key : differingArguments({ a: a.call, b: b.call }).length > 0,
    outcome: outcomes[0] !== outcomes[1] && !outcomes.includes('unknown'),
    result: resultsDiffer(a.call, b.call),
  };
  return (Object.keys(changes) as DifferingPart[]).filter((change) => changes[change]);
}

function rowOf({ a, b }: Both<Sketched | null>, row: number): ComparedRow {
  const changes = a && b ? changesOf(a, b) : [];
  const kind = !b ? 'only-a' : !a ? 'only-b' : changes.length > 0 ? 'changed' : 'same';
  return { row, kind, changes, a: a?.view ?? null, b: b?.view ?? null };
}

/** Two runs, aligned. Like the index, it keeps no payloads. */
export class Comparison {
  readonly overview: ComparisonOverview;
  readonly rows: ComparedRow[];
  private readonly differences: ComparedRow[];
  private readonly calls: Both<Call[]>;

  constructor(runs: Both<Inspection>) {
    const numberOf = numbering();
    const [a, b] = [sketchCalls(runs.a, numberOf), sketchCalls(runs.b, numberOf)];
    this.calls = { a: a.map(({ call }) => call), b: b.map(({ call }) => call) };
    this.rows = align(a, b, likeness).map(rowOf);
    this.differences = this.rows.filter(({ kind }) => kind !== 'same');

    const counts = { same: 0, changed: 0, 'only-a': 0, 'only-b': 0 };
    for (const { kind } of this.rows) counts[kind]++;
    const summaries = { a: summaryOf(runs.a.trace), b: summaryOf(runs.b.trace) };
    const figures = (side: Side): Figures => ({
      ...summaries[side],
      problems: countProblems(runs[side].check.findings),
    });
    this.overview = {
      ...summaries,
      totals: totalsOf({ a: figures('a'), b: figures('b') }),
      tools: differingTools({ a: a.map(({ view }) => view), b: b.map(({ view }) => view) }),
      counts,
      firstDivergence: this.differences[0] ?? null,
    };
  }

  page({ offset, limit, differencesOnly }: { offset: number; limit: number; differencesOnly: boolean }): ComparedRows {
    const rows = differencesOnly ? this.differences : this.rows;
    return { total: rows.length, offset, rows: rows.slice(offset, offset + limit) };
  }

  callsAt(row: number): Both<Call | null> {
    const found = this.rows[row];
    if (!found) throw new Error('That row is no longer in the comparison.');
    return { a: this.calls.a[found.a?.index ?? -1] ?? null, b: this.calls.b[found.b?.index ?? -1] ?? null };
  }
}
