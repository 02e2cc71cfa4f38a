// The worker's jobs on files that are not open as traces.
import {
  causeOf,
  checkTrace,
  countProblems,
  type Finding,
  type FindingView,
  type Inspection,
  isDoubtful,
  locationOf,
  type OpenOptions,
  parseConfig,
  readTrace,
  runQuery,
  type Severity,
  tracesIn,
} from '../../core';
import { type FindingList, worstFindings } from '../problems/findings';

export interface Unreadable {
  path: string;
  cause: string;
}

export interface CheckedFile {
  list: FindingList;
  /** Those in the trace's own files. */
  problems: Record<Severity, number>;
  /** The findings in its config, which other traces may report too. */
  shared: { identity: string; severity: Severity }[];
  /** The file and the sub-agent logs that were checked as part of it. */
  paths: string[];
  /** Part of it was not understood, or only guessed. */
  isDoubtful: boolean;
}

export async function findTraces(folder: string): Promise<{ paths: string[]; unreadable: Unreadable[] }> {
  const paths: string[] = [];
  const unreadable: Unreadable[] = [];
  for await (const path of tracesIn(folder, { onUnreadable: (path, cause) => unreadable.push({ path, cause }) })) {
    paths.push(path);
  }
  return { paths, unreadable };
}

function countsOf({ trace, check }: Inspection): Omit<CheckedFile, 'list'> {
  const files = new Set(trace.files);
  const isOwn = ({ ref }: Finding): boolean => files.has(ref.file);
  return {
    problems: countProblems(check.findings.filter(isOwn)),
    shared: check.findings
      .filter((finding) => !isOwn(finding))
      .map(({ ref, rule, message, severity }) => ({
        identity: JSON.stringify([locationOf(ref), rule, message]),
        severity,
      })),
    paths: trace.files.map(({ path }) => path),
    isDoubtful: isDoubtful(trace.reading),
  };
}

export async function checkFile({ path, options }: { path: string; options: OpenOptions }): Promise<CheckedFile> {
  const loaded = await readTrace({ path }, options).catch((error: unknown) => {
    throw new Error(causeOf(error));
  });
  try {
    const inspection = await checkTrace(loaded, options);
    const list = await worstFindings({ query: (name, params) => runQuery(inspection, name, params) });
    return { list, ...countsOf(inspection) };
  } finally {
    loaded.release();
  }
}

export function configMistakes({ path, bytes }: { path: string; bytes: Uint8Array }): FindingView[] {
  return parseConfig(path, Buffer.from(bytes)).mistakes.map(({ ref, message }, index) => ({
    key: String(index),
    rule: 'invalid-invariant',
    severity: 'error',
    message,
    event: null,
    location: locationOf(ref),
    related: [],
  }));
}
