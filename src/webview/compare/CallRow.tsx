import './CallRow.css';
import type { ReactNode } from 'react';
import type { ComparedCall, ComparedRow, Side } from '../../core/compare/types';
import { rowText } from '../../core/compare/words';
import { oneLine } from '../../core/display/text';
import { formatCount, formatDuration } from '../../core/display/units';
import { CALL_STATUS_WORDS } from '../../core/display/words';
import { Chevron, Icon, OutcomeIcon } from '../controls/Icon';
import { InlineError } from '../controls/Notice';
import { useAction } from './ask';
import { PairDetail } from './PairDetail';
import { SideMark, SIDES } from './SideMark';

interface Props {
  row: ComparedRow;
  isOpen: boolean;
  isDivergence: boolean;
  isTabStop: boolean;
  onToggle: () => void;
  onFocus: () => void;
}

export function CallRow({ row, isOpen, isDivergence, isTabStop, onToggle, onFocus }: Props): ReactNode {
  const { act, error } = useAction();
  const tabIndex = isTabStop ? 0 : -1;
  const toggle = row.kind === 'same' ? undefined : onToggle;
  const kind = (
    <>
      {toggle && <Chevron open={isOpen} />}
      <span className="ellipsis">{rowText(row)}</span>
      {isDivergence && <Icon name="git-branch" tone="warn" label="first divergence" />}
    </>
  );
  return (
    <li className={`pair pair-${row.kind}`} data-row={row.row} onFocus={onFocus}>
      {/* The whole line opens the row for a mouse; its first button does so for the keyboard. */}
      <div className="pair-line" onClick={toggle}>
        {toggle ? (
          <button
            type="button"
            className="pair-kind"
            data-control="kind"
            tabIndex={tabIndex}
            aria-expanded={isOpen}
            title={rowText(row)}
          >
            {kind}
          </button>
        ) : (
          <span className="pair-kind">{kind}</span>
        )}
        <div className="pair-columns">
          {SIDES.map((side) => (
            <Cell
              key={side}
              side={side}
              call={row[side]}
              tabIndex={tabIndex}
              onReveal={() => act('reveal', { side, row: row.row })}
            />
          ))}
        </div>
      </div>
      {error !== null && <InlineError message={error} />}
      {isOpen && <PairDetail row={row} />}
    </li>
  );
}

interface CellProps {
  side: Side;
  call: ComparedCall | null;
  tabIndex: number;
  onReveal: () => void;
}

function Cell({ side, call, tabIndex, onReveal }: CellProps): ReactNode {
  if (!call) return <div className="pair-cell pair-absent" />;
  const { index, name, headline, toolKind, status, durationMs } = call;
  const action = `Show call ${formatCount(index + 1)} of run ${side.toUpperCase()}`;
  const isCode = !['todo', 'agent', 'web', 'other'].includes(toolKind);
  return (
    <div className={`pair-cell side-${side}`}>
      <SideMark side={side} />
      <span className="pair-number muted">{formatCount(index + 1)}</span>
      <OutcomeIcon status={status} />
      <span className="pair-name ellipsis">{oneLine(name)}</span>
      <span className={`pair-headline ellipsis${isCode ? ' pair-code' : ''}`} title={oneLine(headline, 300)}>
        {oneLine(headline, 300)}
      </span>
      {durationMs !== null && <span className="pair-duration muted">{formatDuration(durationMs)}</span>}
      <button
        type="button"
        className="pair-reveal"
        data-control={side}
        tabIndex={tabIndex}
        title={`${action} in the inspector`}
        aria-label={`${action}: ${oneLine(name)} ${oneLine(headline, 80)}, ${CALL_STATUS_WORDS[status]}`}
        onClick={(event) => {
          event.stopPropagation();
          onReveal();
        }}
      >
        <Icon name="go-to-file" />
      </button>
    </div>
  );
}
