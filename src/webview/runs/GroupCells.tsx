import type { ReactNode } from 'react';
import { dotted, oneLine } from '../../core/display/text';
import { formatCount, NOT_RECORDED, plural } from '../../core/display/units';
import { sentenceCase } from '../../core/display/words';
import { type Figure, FIGURE_NAMES } from '../../core/runs/table/figures';
import { TORN } from '../../core/runs/table/groups';
import { typicalOf } from '../../core/runs/table/words';
import type { GroupLine, Listing } from '../../protocol/runs';
import { Chevron } from '../controls/Icon';
import { useTooltip } from '../controls/Tooltip';
import { Unknown } from '../controls/Unknown';
import { ProblemCounts } from './cells';
import { figuresShown } from './columns';
import { SpreadHover } from './hovers';
import { marked, shortRange, totalOf } from './words';

interface Props {
  group: GroupLine;
  by: Listing['groupBy'];
  hasScores: boolean;
  isUnfolded: boolean;
}

function labelOf({ label }: GroupLine, by: Listing['groupBy']): string {
  return label === TORN ? 'Damaged files' : oneLine(label ?? `${sentenceCase(by)} ${NOT_RECORDED}`, 400);
}

function summaryOf({ runs, spreads, models, model, unfinished }: GroupLine, by: Listing['groupBy']): string {
  const partlyKnown = FIGURE_NAMES.flatMap((figure) => {
    const known = spreads[figure]?.known ?? runs;
    return known < runs ? `${figure} of ${formatCount(known)}` : [];
  });
  return dotted(
    plural(runs, 'run'),
    unfinished > 0 && `${formatCount(unfinished)} unfinished`,
    spreads.cost && `${totalOf('cost', spreads.cost, runs)} in all`,
    partlyKnown.length > 0 && `known: ${partlyKnown.join(', ')}`,
    by !== 'model' && (models > 1 ? plural(models, 'model') : oneLine(model ?? '')),
  );
}

export function GroupCells({ group, by, hasScores, isUnfolded }: Props): ReactNode {
  const [label, summary] = [labelOf(group, by), summaryOf(group, by)];
  return (
    <>
      <div role="rowheader" className="lead" aria-colspan={5} title={`${label}\n${summary}`}>
        <div className="cell-prompt">
          <Chevron open={isUnfolded} />
          <b className="ellipsis">{label}</b>
          {group.runs > 1 && <small className="caption-of-figures">median</small>}
        </div>{' '}
        <div className="cell-summary">
          <span className="ellipsis">{summary}</span>
          {group.runs > 1 && <small className="caption-of-figures">middle half</small>}
        </div>
      </div>
      <div className="figures">
        {figuresShown(hasScores).map((figure) => (
          <SpreadCell key={figure} figure={figure} group={group} />
        ))}
        <div role="gridcell" className="cell-findings">
          <ProblemCounts {...group} />
        </div>
      </div>
    </>
  );
}

function SpreadCell({ figure, group: { spreads, runs } }: { figure: Figure; group: GroupLine }): ReactNode {
  const spread = spreads[figure];
  const { pointer } = useTooltip(<SpreadHover figure={figure} spread={spread} runs={runs} />);
  return (
    <div role="gridcell" className={`cell-${figure}`} {...pointer}>
      {spread ? <b>{marked(figure, typicalOf(figure, spread), spread)}</b> : <Unknown />}
      {spread && spread.known > 1 && <small>{figure === 'score' ? 'mean' : shortRange(figure, spread)}</small>}
    </div>
  );
}
