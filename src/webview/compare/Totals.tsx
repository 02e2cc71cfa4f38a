import './Totals.css';
import type { ReactNode } from 'react';
import type { Total } from '../../core/compare/types';
import { formatDifference, formatRelative, formatTotal } from '../../core/compare/words';
import { SideMark, SIDES } from './SideMark';

const GROUPS: [Total['group'], string][] = [
  ['work', 'Time and work'],
  ['spend', 'Cost and tokens'],
];
/** More time or tokens can be money well spent; more of these is always worse. */
const FAULTS = new Set(['failedCalls', 'findings']);

export function Totals({ totals }: { totals: Total[] }): ReactNode {
  const noted = totals.filter(({ note }) => note !== null);
  const markOf = (total: Total): string => '*'.repeat(noted.indexOf(total) + 1);
  return (
    <section className="totals" aria-label="Totals">
      {GROUPS.map(([group, title]) => (
        <table key={group} aria-label={title}>
          <thead>
            <tr>
              <th scope="col">{title}</th>
              {SIDES.map((side) => (
                <th key={side} scope="col" className="total-value">
                  <SideMark side={side} />
                </th>
              ))}
              <th scope="col" className="total-difference">
                Difference
              </th>
            </tr>
          </thead>
          <tbody>
            {totals
              .filter((total) => total.group === group)
              .map((total) => (
                <TotalRow key={total.id} total={total} mark={markOf(total)} />
              ))}
          </tbody>
        </table>
      ))}
      {noted.length > 0 && (
        <p className="total-notes muted">
          {noted.map((total) => (
            <span key={total.id}>
              {markOf(total)} {total.note}
            </span>
          ))}
        </p>
      )}
    </section>
  );
}

/** A difference with a footnote may be no real one, so it does not stand out. */
function classOfDifference({ id, difference, note }: Total): string {
  if (!difference || note !== null) return 'muted';
  return FAULTS.has(id) ? `total-gap tone-${difference > 0 ? 'bad' : 'good'}` : 'total-gap';
}

function TotalRow({ total, mark }: { total: Total; mark: string }): ReactNode {
  return (
    <tr>
      <th scope="row">
        {total.label}
        {mark}
      </th>
      {SIDES.map((side) => (
        <td key={side} className={total[side] === null ? 'total-unknown muted' : undefined}>
          {formatTotal(total, side)}
        </td>
      ))}
      <td>
        <span className={classOfDifference(total)}>{formatDifference(total)}</span>{' '}
        <span className="total-relative muted">{formatRelative(total)}</span>
      </td>
    </tr>
  );
}
