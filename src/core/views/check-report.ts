// What a check found, as plain data: the JSON output, and what the other outputs are made from.
import { type Location, tokenOf } from '../analysis/location';
import type { Reading, Severity, Verdict } from '../model/values';
import type { Finding } from '../rules/finding';
import type { SourceFile } from '../source/file';
import type { Inspection } from './inspection';
import { type SourceExcerpt, excerptAt } from './source-excerpt';

export interface FindingReport extends Omit<Location, 'path'> {
  rule: string;
  severity: Severity;
  message: string;
  related: (Location & { message: string })[];
  excerpt?: SourceExcerpt;
}

export interface FileReport {
  path: string;
  /** `config` for a config that has mistakes. */
  format: string;
  /** Null for a config. */
  reading: Reading | null;
  findings: FindingReport[];
  invariants: { name: string; verdict: Verdict; label: string; reason: string; applies: boolean }[];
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
    .map(({ name, verdict, label, reason, isExcluded }) => ({ name, verdict, label, reason, applies: !isExcluded }));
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
