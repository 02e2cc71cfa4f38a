// The worker's jobs on files that are not open as traces.
import { parseConfig } from '../../core/config/read';
import { locationOf } from '../../core/queries/location';
import type { FindingView } from '../../core/queries/views';
import { tracesIn } from '../../core/session/folder';
import { OpenTrace, type OpenOptions } from '../../core/session/open-trace';
import type { Severity } from '../../core/model/values';
import { type FindingList, worstFindings } from '../problems/findings';

export interface Unreadable {
  path: string;
  cause: string;
}

export interface CheckedFile {
  list: FindingList;
  problems: Record<Severity, number>;
  /** The file and the sub-agent logs that were checked as part of it. */
  paths: string[];
}

export async function findTraces(folder: string): Promise<{ paths: string[]; unreadable: Unreadable[] }> {
  const paths: string[] = [];
  const unreadable: Unreadable[] = [];
  for await (const path of tracesIn(folder, { onUnreadable: (path, cause) => unreadable.push({ path, cause }) })) {
    paths.push(path);
  }
  return { paths, unreadable };
}

export async function checkFile({ path, options }: { path: string; options: OpenOptions }): Promise<CheckedFile> {
  const trace = new OpenTrace({ path }, { ...options, isSnapshot: true });
  try {
    await trace.load();
    return {
      list: await worstFindings(trace),
      problems: (await trace.query('overview', {})).problems,
      paths: await trace.inspect((inspection) => inspection.trace.files.map((file) => file.path)),
    };
  } finally {
    trace.close();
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
