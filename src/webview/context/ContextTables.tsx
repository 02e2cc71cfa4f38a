import type { ReactNode } from 'react';
import { type Maybe, spaced } from '../../core/display/text';
import { formatCount, formatShare } from '../../core/display/units';
import type { Measure } from '../../core/views/context/subject';
import type { Profile } from '../../core/views/context/types';
import { estimateText, missTotalsText, PART_WORDS } from '../../core/views/context/words';
import { LinkButton } from '../controls/LinkButton';
import { useInspector } from '../state/hooks';
import { amountOf } from './flame-layout';

const KIND_NOTES: Partial<Record<string, string>> = { arguments: 'arguments', result: 'result' };

function TitledTable(props: { title: string; className?: string; note?: Maybe; children: ReactNode }): ReactNode {
  const { title, className = '', note, children } = props;
  return (
    <section>
      <h2 className="caption">{title}</h2>
      <div className={`usage-table context-table ${className}`}>
        <table aria-label={title}>{children}</table>
      </div>
      {note && <p className="aside">{note}</p>}
    </section>
  );
}

export function LargestTable({ profile, by }: { profile: Profile; by: Measure }): ReactNode {
  const inspector = useInspector();
  const { largest, promptTokens, estimatedCostUsd } = profile;
  if (largest.length === 0) return null;
  const total = amountOf({ carriedTokens: promptTokens ?? 0, estimatedCostUsd }, by);
  return (
    <TitledTable title="Largest additions">
      <thead>
        <tr>
          <th scope="col">Event</th>
          <th scope="col">Added</th>
          <th scope="col" className="when-wide">
            Rounds
          </th>
          <th scope="col" className="when-wide">
            Sent in all
          </th>
          {estimatedCostUsd !== null && <th scope="col">Cost</th>}
          <th scope="col">Share</th>
        </tr>
      </thead>
      <tbody>
        {largest.map((row) => (
          <tr key={`${row.event} ${row.kind}`}>
            <th scope="row">
              <div className="context-name" title={`${PART_WORDS[row.kind]}: ${row.label}`}>
                <span className={`swatch fill-part-${row.kind}`} />
                <LinkButton onClick={() => inspector.reveal(row.event)}>{row.label}</LinkButton>{' '}
                <span className="muted when-wide">{KIND_NOTES[row.kind]}</span>
              </div>
            </th>
            <td>≈{formatCount(row.addedTokens)}</td>
            <td className="when-wide">{formatCount(row.rounds)}</td>
            <td className="when-wide">≈{formatCount(row.carriedTokens)}</td>
            {estimatedCostUsd !== null && <td>{estimateText(row.estimatedCostUsd) ?? 'no price'}</td>}
            <td>{formatShare(amountOf(row, by) / total)}</td>
          </tr>
        ))}
      </tbody>
    </TitledTable>
  );
}

export function MissTable({ profile: { cacheMisses, cacheMissTotals } }: { profile: Profile }): ReactNode {
  const inspector = useInspector();
  if (cacheMisses.length === 0) return null;
  const isPriced = cacheMissTotals.extraCostUsd !== null;
  const listed = cacheMissTotals.count > cacheMisses.length && `The ${cacheMisses.length} largest are listed.`;
  const note = cacheMisses.length > 1 && spaced(`${missTotalsText(cacheMissTotals)}.`, listed);
  return (
    <TitledTable title="Cache misses" className="miss-table" note={note}>
      <thead>
        <tr>
          <th scope="col">Round and cause</th>
          <th scope="col">Uncached</th>
          {isPriced && <th scope="col">Extra cost</th>}
        </tr>
      </thead>
      <tbody>
        {cacheMisses.map(({ event: id, round, text, tokens, extraCostUsd, firstDifference }) => (
          <tr key={id}>
            <th scope="row">
              <LinkButton onClick={() => inspector.reveal(id)}>Round {formatCount(round)}</LinkButton>: {text}.{' '}
              {firstDifference !== null && (
                <LinkButton onClick={() => inspector.act({ name: 'compareRequests', id })}>
                  Compare the requests
                </LinkButton>
              )}
            </th>
            <td>{formatCount(tokens)}</td>
            {isPriced && <td>{estimateText(extraCostUsd) ?? 'no price'}</td>}
          </tr>
        ))}
      </tbody>
    </TitledTable>
  );
}
