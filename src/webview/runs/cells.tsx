// Parts that the lines of runs and of groups share.
import type { ReactNode } from 'react';
import { oneLine } from '../../core/display/text';
import { formatCount } from '../../core/display/units';
import { SeverityIcon } from '../controls/Icon';

/** A long one loses its start. */
export function PathText({ path }: { path: string }): ReactNode {
  return (
    <span className="ellipsis ellipsis-start">
      <bdi>{oneLine(path, 400)}</bdi>
    </span>
  );
}

export function ProblemCounts({ errors, warnings }: { errors: number; warnings: number }): ReactNode {
  return (['error', 'warning'] as const).map((severity) => {
    const count = severity === 'error' ? errors : warnings;
    return (
      count > 0 && (
        <span key={severity} className="iconed">
          <SeverityIcon severity={severity} />
          {formatCount(count)}
        </span>
      )
    );
  });
}
