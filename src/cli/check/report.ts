// What a check found, as plain data: the JSON output, and what the other outputs are made from.
import { resolve } from 'node:path';
import {
  type Finding,
  type Inspection,
  type Location,
  type Reading,
  type Severity,
  type SourceFile,
  tokenOf,
  type Verdict,
} from '../../core';
import { type Excerpt, excerptAt } from './excerpt';

export interface FindingReport extends Omit<Location, 'path'> {
  rule: string;
  severity: Severity;
  message: string;
  related: (Location & { message: string })[];
  excerpt?: Excerpt;
}

export interface FileReport {
  path: string;
  /** `config` for a config that has mistakes. */
  format: string;
  /** Null for a config. */
  reading: Reading | null;
  findings: FindingReport[];
  invariants: { name: string; verdict: Verdict; label: string; reason: string }[];
}

/** Nobody reads more of one file, and each costs a search for secrets around it. */
const MAX_EXCERPTS = 500;
const MAX_RELATED = 10;

function findingReports(findings: readonly Finding[], withExcerpts: boolean): FindingReport[] {
  // The pieces of a key that is split over fragments can't be recognised, so they can't be masked.
  const holdsSplitSecret = findings.some(({ rule, event }) => rule === 'secret-exposed' && event);
  return findings.map(({ rule, severity, message, ref, related = [] }, index) => {
    const { path: _, ...range } = tokenOf(ref);
    const others = related.slice(0, MAX_RELATED).map((other) => ({ ...tokenOf(other.ref), message: other.message }));
    const isShown = withExcerpts && !holdsSplitSecret && index < MAX_EXCERPTS;
    return {
      rule,
      severity,
      message,
      ...range,
      related: others,
      excerpt: isShown ? excerptAt(ref.file, range) : undefined,
    };
  });
}

/** The opened file comes first, then its linked files, then its config if that has mistakes. */
export function reportsOf({ trace, check }: Inspection, withExcerpts: boolean): FileReport[] {
  const byFile = new Map<SourceFile, Finding[]>(trace.files.map((file) => [file, []]));
  for (const finding of check.findings) {
    if (!byFile.get(finding.ref.file)?.push(finding)) byFile.set(finding.ref.file, [finding]);
  }
  const invariants = check.judgements
    .filter(({ source }) => source === 'declared')
    .map(({ name, verdict, label, reason }) => ({ name, verdict, label, reason }));
  return [...byFile].map(([file, findings], index) => {
    const format = index < trace.files.length ? trace.format : 'config';
    const report = {
      path: file.path,
      format,
      reading: index < trace.files.length ? trace.reading : null,
      findings: findingReports(findings, withExcerpts),
      invariants: index === 0 ? invariants : [],
    };
    file.bytes.release();
    return report;
  });
}

function identityOf({ rule, line, column, message }: FindingReport): string {
  return [rule, line, column, message].join('\n');
}

/** One entry for each file, however many traces lead to it. */
export class Reports {
  private readonly opened = new Map<string, FileReport>();
  private readonly reached = new Map<string, FileReport>();
  private readonly named = new Set<string>();

  get files(): FileReport[] {
    const rankOf = (key: string): number => (this.named.has(key) ? 0 : 1);
    return [
      ...[...this.opened].sort(([a], [b]) => rankOf(a) - rankOf(b)).map(([, report]) => report),
      ...this.reached.values(),
    ];
  }

  has(path: string): boolean {
    return this.opened.has(resolve(path)) || this.reached.has(resolve(path));
  }

  add([main, ...others]: FileReport[], isNamed: boolean): void {
    if (!main) return;
    const key = resolve(main.path);
    if (isNamed) this.named.add(key);
    this.opened.set(key, merged(main, this.opened.get(key) ?? this.reached.get(key)));
    this.reached.delete(key);
    for (const other of others) {
      const otherKey = resolve(other.path);
      const own = this.named.has(otherKey) ? this.opened.get(otherKey) : undefined;
      if (own) this.opened.set(otherKey, merged(own, other));
      else {
        // The folder walk checked this sub-agent's file alone first. Drop that: invariants apply to the whole run.
        this.opened.delete(otherKey);
        this.reached.set(otherKey, merged(other, this.reached.get(otherKey)));
      }
    }
  }
}

function merged(report: FileReport, other: FileReport | undefined): FileReport {
  if (!other) return report;
  const findings = new Map([...report.findings, ...other.findings].map((finding) => [identityOf(finding), finding]));
  return { ...report, findings: [...findings.values()].sort((a, b) => a.line - b.line || a.column - b.column) };
}
