import type { ReactNode } from 'react';
import type { Figure } from '../../core/runs/table/figures';
import { dotted, oneLine } from '../../core/display/text';
import { formatCount, NOT_RECORDED, plural } from '../../core/display/units';
import { sentenceCase } from '../../core/display/words';
import { typicalOf } from '../../core/runs/table/words';
import type { GroupLine, Listing } from '../../protocol/runs';
import { Chevron } from '../controls/Icon';
import { useTooltip } from '../controls/Tooltip';
import { ProblemCounts, Unknown } from './cells';
import { figuresShown } from './columns';
import { SpreadHover } from './hovers';
import { marked, rangeOf, totalOf } from './words';

interface Props {
  group: GroupLine;
  by: Listing['groupBy'];
  hasScores: boolean;
  isUnfolded: boolean;
}

export function GroupCells({ group, by, hasScores, isUnfolded }: Props): ReactNode {
  const { runs, spreads, models, model, unfinished } = group;
  const label = oneLine(group.label ?? `${sentenceCase(by)} ${NOT_RECORDED}`, 400);
  return (
    <>
      <div role="rowheader" className="cell-prompt" title={label}>
        <Chevron open={isUnfolded} />
        <b className="ellipsis">{label}</b>
        <small className="ellipsis">
          {dotted(plural(runs, 'run'), spreads.cost && `${totalOf('cost', spreads.cost, runs)} in all`)}
        </small>
      </div>
      <div role="gridcell" className="cell-model muted">
        {by !== 'model' && <span className="ellipsis">{models > 1 ? plural(models, 'model') : oneLine(model ?? '')}</span>}
      </div>
      <div role="gridcell" className="cell-status tone-bad" title="Runs that failed or were interrupted">
        {unfinished > 0 && `${formatCount(unfinished)} unfinished`}
      </div>
      <div role="gridcell" className="cell-start muted">
        {runs > 1 && (
          <>
            <span>median</span>
            <small>middle half</small>
          </>
        )}
      </div>
      {figuresShown(hasScores).map((figure) => (
        <SpreadCell key={figure} figure={figure} group={group} />
      ))}
      <div role="gridcell" className="cell-findings">
        <ProblemCounts {...group} />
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
      {spread && spread.known > 1 && <small>{figure === 'score' ? 'mean' : rangeOf(figure, spread.low, spread.high)}</small>}
      {spread && spread.known < runs && <small>{formatCount(spread.known)} of {formatCount(runs)}</small>}
    </div>
  );
}
