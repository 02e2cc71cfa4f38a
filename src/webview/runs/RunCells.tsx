import type { ReactNode } from 'react';
import { splitPath } from '../../core/display/paths';
import { oneLine } from '../../core/display/text';
import { plural } from '../../core/display/units';
import { READING_WORDS } from '../../core/display/words';
import { isDoubtful } from '../../core/model/values';
import type { RunLine } from '../../protocol/runs';
import { Chevron, Icon, StatusIcon } from '../controls/Icon';
import { Tag } from '../controls/Tag';
import { useTooltip } from '../controls/Tooltip';
import { Unknown } from '../controls/Unknown';
import { PathText, ProblemCounts } from './cells';
import { figuresShown } from './columns';
import { findingsOf, RunHover } from './hovers';
import { useRuns } from './runs';
import { marked, nameOf, fileText } from './words';

const DAY = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', year: 'numeric' });
const TIME = new Intl.DateTimeFormat('en-GB', { timeStyle: 'short' });

interface Props {
  run: RunLine;
  hasScores: boolean;
  isUnfolded: boolean;
  isPicked: boolean;
}

export function RunCells({ run, hasScores, isUnfolded, isPicked }: Props): ReactNode {
  const runs = useRuns();
  const { pointer } = useTooltip(<RunHover run={run} />);
  const { id, model, models, status, startedMs, figures, highlight, copies } = run;
  const reading = READING_WORDS[run.reading];
  return (
    <>
      <div className="lead">
        <div role="gridcell" className="cell-prompt" {...pointer}>
          <label className="pick" title="Pick for a comparison (Space)">
            <input
              type="checkbox"
              tabIndex={-1}
              aria-label="Compare"
              checked={isPicked}
              onChange={() => runs.togglePick(id)}
            />
            <Icon name="check" />
          </label>
          <span className={run.prompt === null ? 'ellipsis muted' : 'ellipsis'}>
            {run.prompt === null ? 'No prompt recorded' : nameOf(run)}
          </span>
          {run.damaged && <Tag text="damaged" tone="bad" />}
          {reading && <Tag text={reading.tag} tone={isDoubtful(run.reading) ? 'warn' : undefined} />}
          {run.continues !== null && <Tag text="continued" />}
          {copies > 0 && (
            <button type="button" className="copies iconed" tabIndex={-1} onClick={() => runs.toggleFold(id)}>
              <Chevron open={isUnfolded} />
              {plural(copies, 'copy', 'copies')}
            </button>
          )}
        </div>
        <div role="gridcell" className="cell-path" {...pointer}>
          <PathText path={fileText(run)} />
        </div>
        <div role="gridcell" className="cell-model" title={oneLine(models.join(', '), 400)}>
          {model === null ? <Unknown /> : <span className="ellipsis">{splitPath(oneLine(model)).name}</span>}
          {models.length > 1 && <span>+{models.length - 1}</span>}
        </div>
        <div role="gridcell" className="cell-status">
          {status === 'unknown' ? (
            <Unknown />
          ) : (
            <>
              <StatusIcon status={status} />
              {status}
            </>
          )}
        </div>
        <div role="gridcell" className="cell-start">
          {startedMs === null ? (
            <Unknown />
          ) : (
            <>
              {DAY.format(startedMs)} <span className="clock">{TIME.format(startedMs)}</span>
            </>
          )}
        </div>
      </div>
      <div className="figures">
        {figuresShown(hasScores).map((name) => {
          const figure = figures[name];
          const tone = name !== 'failures' ? undefined : figure?.value ? 'tone-bad' : 'muted';
          return (
            <div key={name} role="gridcell" className={`cell-${name}`}>
              {figure ? <span className={tone}>{marked(name, figure.value, figure)}</span> : <Unknown />}
            </div>
          );
        })}
        <div role="gridcell" className="cell-findings" title={findingsOf(run)}>
          <ProblemCounts {...run} />
          {run.errors + run.warnings === 0 &&
            (isDoubtful(run.reading) ? <Unknown words={findingsOf(run)} /> : <span className="muted">0</span>)}
        </div>
        <div role="gridcell" className="cell-highlight">
          {highlight !== null && (
            <button
              type="button"
              className="iconed"
              tabIndex={-1}
              aria-label={oneLine(highlight, 400)}
              title={`${oneLine(highlight, 400)}\nShow it in the run (H)`}
              onClick={(event) => runs.open(id, event, 'highlight')}
            >
              <Icon name="lightbulb" />
              <span className="ellipsis">{oneLine(highlight, 400)}</span>
            </button>
          )}
        </div>
      </div>
    </>
  );
}
