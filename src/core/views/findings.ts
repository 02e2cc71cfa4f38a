import { createHash } from 'node:crypto';
import type { TraceEvent } from '../model/events';
import type { Trace } from '../model/trace';
import type { EventId, Severity } from '../model/values';
import { canApply, titleOf } from '../repair/fixes/offer';
import { RULES } from '../rules';
import type { Finding, Judgement } from '../rules/finding';
import { LIMITS } from '../source/limits';
import type { Ref } from '../source/node';
import { eventsAt } from '../analysis/anchors';
import { fitMessage } from './excerpt';
import type { Inspection } from './inspection';
import { tokenOf } from '../analysis/location';
import type { FindingView, InvariantView, RuleHelp } from './types';

interface FindingAnchor {
  ref: Ref;
  event?: TraceEvent | undefined;
}

const SEVERITY_RANK: Record<Severity, number> = { error: 0, warning: 1, info: 2 };
const FINDINGS_PER_EVENT = 20;
const FINDINGS_PER_INVARIANT = 20;
const CAUSES_PER_REFUSAL = 3;
const MAX_RELATED = 10;

/** Kept by reference, which outlives a check, so that a growing trace is not searched again for an old finding. */
const searched = new WeakMap<Ref, TraceEvent | null>();

/** A record that the file ends inside has no event, so its finding leads to the last one before it. */
function eventBeforeTail(trace: Trace, ref: Ref): TraceEvent | undefined {
  const tail = trace.tails.get(ref.file);
  if (!tail || ref.start < tail.extent.start) return undefined;
  return trace.events.findLast((event) => event.ref.file === ref.file && event.kind !== 'fold');
}

function findEvents(trace: Trace, places: readonly FindingAnchor[]): void {
  const targets = places
    .filter(({ ref, event }) => !event && !searched.has(ref) && trace.files.includes(ref.file))
    .map(({ ref }) => ({ ref, file: ref.file, offset: ref.file.spanOf(ref).start }));
  const found = eventsAt(trace, targets);
  for (const target of targets)
    searched.set(target.ref, found.get(target)?.event ?? eventBeforeTail(trace, target.ref) ?? null);
}

/** An event of another trace, such as a recorded run's, can't be shown in this one. */
function eventIdOf(trace: Trace, { ref, event = searched.get(ref) ?? undefined }: FindingAnchor): EventId | null {
  return event && trace.files.includes(event.ref.file) ? (trace.events[event.id]?.id ?? null) : null;
}

class FindingIndex {
  readonly byEvent = new Map<EventId | null, Finding[]>();
  /** By the event of a refusal, the findings that caused it. */
  readonly byRefusal = new Map<EventId | null, Finding[]>();
  readonly identities = new Map<Finding, string>();

  constructor(trace: Trace, findings: readonly Finding[]) {
    findEvents(
      trace,
      findings.flatMap((finding) => [finding, ...(finding.related?.slice(0, MAX_RELATED) ?? [])]),
    );
    const seen = new Map<string, number>();
    for (const finding of findings) {
      const id = eventIdOf(trace, finding);
      if (!this.byEvent.get(id)?.push(finding)) this.byEvent.set(id, [finding]);
      for (const refusal of finding.related?.filter(({ isRefusal }) => isRefusal) ?? []) {
        const at = eventIdOf(trace, refusal);
        if (at !== id && !this.byRefusal.get(at)?.push(finding)) this.byRefusal.set(at, [finding]);
      }
      const { file, start, path } = finding.ref;
      const place = [finding.rule, file.path, start, ...path.keys()].join('/');
      seen.set(place, (seen.get(place) ?? 0) + 1);
      this.identities.set(finding, `${place}#${seen.get(place) ?? 0}`);
    }
  }
}

function indexOf(inspection: Inspection): FindingIndex {
  return inspection.remember('findings', () => new FindingIndex(inspection.trace, inspection.check.findings));
}

function fixOf(trace: Trace, { remedy, ref }: Finding): FindingView['fix'] {
  if (!remedy || !canApply(trace, remedy, ref)) return undefined;
  const { compressed, bytes } = ref.file;
  const isTextEdit = !compressed && bytes.size < LIMITS.editorBytes && remedy.kind !== 'replace-bytes';
  return { title: titleOf(remedy), isTextEdit };
}

/** It is shown beside any of the rule's findings, so it advises a repair only if that can mend them all. */
export function helpOf({ trace, check }: Inspection, ruleId: string): RuleHelp | null {
  const rule = RULES.find(({ id }) => id === ruleId);
  if (!rule) return null;
  const { repair, ...help } = rule.help;
  const findings = check.findings.filter((finding) => finding.rule === ruleId);
  const isMendable = repair && findings.length > 0 && findings.every((finding) => fixOf(trace, finding));
  return isMendable ? { ...help, fix: `${help.fix} ${repair}` } : help;
}

function viewOf(inspection: Inspection, finding: Finding): FindingView {
  const { trace } = inspection;
  const { rule, severity, message, ref, related = [] } = finding;
  const identity = indexOf(inspection).identities.get(finding) ?? message;
  return {
    key: createHash('sha256').update(identity).digest('hex').slice(0, 16),
    rule,
    severity,
    message,
    event: eventIdOf(trace, finding),
    location: tokenOf(ref),
    related: related.slice(0, MAX_RELATED).map((other) => ({
      message: other.message,
      event: eventIdOf(trace, other),
      location: tokenOf(other.ref),
    })),
    fix: fixOf(trace, finding),
  };
}

export function findingsOn(inspection: Inspection, event: TraceEvent): FindingView[] {
  const findings = indexOf(inspection).byEvent.get(event.id) ?? [];
  return findings.slice(0, FINDINGS_PER_EVENT).map((finding) => viewOf(inspection, finding));
}

/** Undefined for all but a refusal whose cause is known. */
export function causesOf(inspection: Inspection, event: TraceEvent): FindingView[] | undefined {
  const causes = indexOf(inspection).byRefusal.get(event.id);
  return causes?.slice(0, CAUSES_PER_REFUSAL).map((finding) => viewOf(inspection, finding));
}

/** Tells the worst problem on any event, without working out places or messages. */
export function severityOn(inspection: Inspection): (event: TraceEvent) => 'error' | 'warning' | null {
  const { byEvent } = indexOf(inspection);
  const loud = ['error', 'warning'] as const;
  return ({ id }) => loud.find((worst) => byEvent.get(id)?.some(({ severity }) => severity === worst)) ?? null;
}

export function findingsPage(
  inspection: Inspection,
  { offset, limit, order }: { offset: number; limit: number; order: 'file' | 'severity' },
): { total: number; findings: FindingView[] } {
  const { findings } = inspection.check;
  const bySeverity = (): Finding[] =>
    findings.toSorted((a, b) => SEVERITY_RANK[a.severity] - SEVERITY_RANK[b.severity]);
  const ordered = order === 'file' ? findings : inspection.remember('findings by severity', bySeverity);
  return {
    total: findings.length,
    findings: ordered.slice(offset, offset + limit).map((finding) => viewOf(inspection, finding)),
  };
}

export function countProblems(findings: readonly Pick<Finding, 'severity'>[]): Record<Severity, number> {
  const problems = { error: 0, warning: 0, info: 0 };
  for (const { severity } of findings) problems[severity]++;
  return problems;
}

export function invariantView(
  inspection: Inspection,
  { source, name, label, verdict, isExcluded, reason, declaration, findings }: Judgement,
): InvariantView {
  return {
    source,
    name,
    label,
    verdict,
    isExcluded,
    reason,
    declaration: declaration && tokenOf(declaration),
    findings: fitMessage(findings.slice(0, FINDINGS_PER_INVARIANT).map((finding) => viewOf(inspection, finding))),
    findingCount: findings.length,
  };
}
