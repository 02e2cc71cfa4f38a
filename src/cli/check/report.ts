import { resolve } from 'node:path';
import type { FileReport, FindingReport } from '../../core';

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
