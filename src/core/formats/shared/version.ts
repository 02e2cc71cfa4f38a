import type { Builder, Origin } from '../../model/builder';
import type { Node } from '../../source/node';

/** For a file that is read all the same. */
export function reportNewerVersion(
  builder: Builder,
  token: Origin,
  found: string | number,
  latest: string | number,
): void {
  const message = `Version ${found} is newer than ${latest}, the latest known; parts may be missing or misread.`;
  builder.fault('unknown-version', token, message);
}

/** For a format whose versions are whole numbers. */
export function checkVersion(builder: Builder, version: Pick<Node, 'number' | 'ref'>, latest: number): void {
  if (version.number !== undefined && version.number > latest)
    reportNewerVersion(builder, version.ref(), version.number, latest);
}
