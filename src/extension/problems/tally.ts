import type { Severity } from '../../core';
import type { CheckedFile } from '../worker/checks';

/** Counts the findings of many traces as Problems lists them: a mistake in a config that they share counts once. */
export class ProblemTally {
  readonly counts: Record<Severity, number> = { error: 0, warning: 0, info: 0 };
  private readonly seen = new Set<string>();

  add({ problems, shared }: CheckedFile): void {
    for (const severity of ['error', 'warning', 'info'] as const) this.counts[severity] += problems[severity];
    for (const { identity, severity } of shared) {
      if (!this.seen.has(identity)) this.counts[severity]++;
      this.seen.add(identity);
    }
  }
}
