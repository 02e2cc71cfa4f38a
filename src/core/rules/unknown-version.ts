import type { Rule } from './rule';

function isNewer(found: string, latest: string): boolean {
  const partsOf = (version: string): number[] => version.match(/\d+/g)?.map(Number) ?? [];
  const parts = partsOf(found);
  const differences = partsOf(latest).map((part, index) => (parts[index] ?? 0) - part);
  return (differences.find(Boolean) ?? 0) > 0;
}

export const unknownVersion: Rule = {
  id: 'unknown-version',
  severity: 'warning',
  label: 'The schema version is a known one',
  help: {
    meaning: 'The trace declares a schema version that is newer than any known here. It is read as well as possible.',
    cause: 'The producer is newer than this extension.',
    fix: 'Update the extension, and until then compare anything surprising with the source.',
  },
  cannotJudge: ({ trace }) =>
    trace.facts.saw.versions.length > 0 ? null : 'The trace declares no schema version that could be compared.',
  *check({ trace }) {
    for (const { ref, found, latest } of trace.facts.saw.versions) {
      if (!isNewer(found, latest)) continue;
      yield {
        ref,
        message: `Version ${found} is newer than ${latest}, the latest known; parts may be missing or misread.`,
      };
    }
  },
};
