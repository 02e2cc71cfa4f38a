import './Totals.css';
import type { ReactNode } from 'react';
import type { Total } from '../../core/compare/views';
import { formatDifference, formatRelative, formatTotal } from '../../core/display/comparison';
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

function TotalRow({ total, mark }: { total: Total; mark: string }): ReactNode {
  const { id, label, difference } = total;
  const tone = !difference
    ? 'muted'
    : !FAULTS.has(id)
      ? 'total-gap'
      : `total-gap tone-${difference > 0 ? 'bad' : 'good'}`;
  return (
    <tr>
      <th scope="row">
        {label}
        {mark}
      </th>
      {SIDES.map((side) => (
        <td key={side} className={total[side] === null ? 'total-unknown muted' : undefined}>
          {formatTotal(total, total[side])}
        </td>
      ))}
      <td>
        <span className={tone}>{formatDifference(total)}</span>{' '}
        <span className="total-relative muted">{formatRelative(total)}</span>
      </td>
    </tr>
  );
}
