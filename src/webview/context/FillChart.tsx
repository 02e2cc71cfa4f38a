import type { ReactNode } from 'react';
import type { PartKind } from '../../core/analysis/context/pieces';
import { formatCount, formatShare, plural } from '../../core/display/units';
import type { Fact } from '../../core/model/values';
import type { FillColumn, Peak } from '../../core/views/context/types';
import { PART_WORDS, peakText } from '../../core/views/context/words';
import { ColumnChart } from '../charts/ColumnChart';
import { LinkButton } from '../controls/LinkButton';
import { useInspector } from '../state/hooks';
import { formatShort } from '../short-counts';

const KINDS = Object.keys(PART_WORDS) as PartKind[];

function factsOf({ tokens, windowTokens, byKind }: FillColumn): Fact[] {
  const note =
    windowTokens === null ? undefined : `${formatShare(tokens / windowTokens)} of ${formatCount(windowTokens)}`;
  const parts = KINDS.toReversed().flatMap((kind) => {
    const count = byKind[kind];
    return count ? { label: PART_WORDS[kind], value: (kind === 'start' ? '' : '≈') + formatCount(count) } : [];
  });
  return [{ label: 'Context', value: plural(tokens, 'token'), note }, ...parts];
}

export function FillChart({ columns, peak, pixels }: { columns: FillColumn[]; peak: Peak; pixels: number }): ReactNode {
  const inspector = useInspector();
  return (
    <ColumnChart<FillColumn>
      title="Context window"
      figure={
        <>
          Fullest in{' '}
          <LinkButton onClick={() => inspector.reveal(peak.event)}>round {formatCount(peak.round)}</LinkButton>:{' '}
          {peakText(peak)}
        </>
      }
      columns={columns}
      layers={KINDS.map((kind) => ({
        label: PART_WORDS[kind],
        fill: `fill-part-${kind}`,
        read: ({ byKind }) => byKind[kind],
      }))}
      hasLegend={false}
      limit={{ label: 'Window', read: ({ windowTokens }) => windowTokens }}
      format={formatShort}
      factsOf={factsOf}
      mergedNote="The largest of the rounds that this bar stands for."
      pixels={pixels}
      isFirst
    />
  );
}
