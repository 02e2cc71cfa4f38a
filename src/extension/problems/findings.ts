import type { FindingView } from '../../core';

const PAGE = 100;

export interface FindingList {
  total: number;
  findings: FindingView[];
}

/** An open trace, on either side of the worker's boundary. */
export interface FindingSource {
  query(name: 'findings', params: { offset: number; limit: number; order: 'severity' }): Promise<FindingList>;
}

/** Problems takes 1,000 rows a file and slows down well before that. */
const MOST_PUBLISHED = 500;

export async function worstFindings(trace: FindingSource): Promise<FindingList> {
  const findings: FindingView[] = [];
  for (;;) {
    const limit = Math.min(PAGE, MOST_PUBLISHED - findings.length);
    const page = await trace.query('findings', { offset: findings.length, limit, order: 'severity' });
    findings.push(...page.findings);
    const done = page.findings.length === 0 || findings.length >= Math.min(page.total, MOST_PUBLISHED);
    if (done) return { total: page.total, findings };
  }
}

export async function findingByKey(trace: FindingSource, key: string): Promise<FindingView | undefined> {
  for (let offset = 0; ;) {
    const { findings } = await trace.query('findings', { offset, limit: PAGE, order: 'severity' });
    const found = findings.find((finding) => finding.key === key);
    if (found || findings.length === 0) return found;
    offset += findings.length;
  }
}
