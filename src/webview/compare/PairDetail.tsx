import './PairDetail.css';
import type { ReactNode } from 'react';
import type { ComparedRow, DiffRow, FieldDiff, WordRun, Side } from '../../core/compare/types';
import { oneLine } from '../../core/display/text';
import { plural } from '../../core/display/units';
import { CALL_STATUS_WORDS } from '../../core/display/words';
import { LinkButton } from '../controls/LinkButton';
import { InlineError } from '../controls/Notice';
import { useAction, useAnswer } from './ask';
import { SIDES } from './SideMark';

export function PairDetail({ row }: { row: ComparedRow }): ReactNode {
  const { data: diff, error } = useAnswer('pair', { row: row.row });
  const { a, b, changes } = row;
  if (error !== undefined) return <InlineError message={error} />;
  return (
    <div aria-busy={!diff}>
      {a && b && changes.includes('tool') && <Fact label="Tool" a={a.name} b={b.name} />}
      {a && b && changes.includes('outcome') && (
        <Fact label="Outcome" a={CALL_STATUS_WORDS[a.status]} b={CALL_STATUS_WORDS[b.status]} />
      )}
      {diff?.fields.map((field, index) => (
        <Field key={index} row={row.row} field={field} />
      ))}
      {diff && diff.omittedFields > 0 && (
        <p className="field-note muted">
          And {plural(diff.omittedFields, 'more argument')}, which the inspector shows.
        </p>
      )}
      {diff?.fields.length === 0 && changes.length === 0 && (
        <p className="field-note muted">This call has no arguments and no result.</p>
      )}
    </div>
  );
}

function Fact({ label, a, b }: { label: string; a: string; b: string }): ReactNode {
  const piecesOf = (text: string): WordRun[] => [{ text: oneLine(text), isChanged: false }];
  return (
    <div className="field" role="group" aria-label={label}>
      <p className="field-label">{label}</p>
      <Line row={{ kind: 'changed', a: piecesOf(a), b: piecesOf(b) }} />
    </div>
  );
}

function Field({ row, field: { part, label, rows, isCut } }: { row: number; field: FieldDiff }): ReactNode {
  const { act, error } = useAction();
  const isPartial = isCut || rows.some(({ kind }) => kind === 'skipped');
  return (
    <div className="field" role="group" aria-label={label}>
      <div className="field-label">
        <p className={part === 'arguments' ? 'field-argument' : undefined}>{label}</p>
        {isPartial && (
          <LinkButton onClick={() => act('openDiff', { row, part, label })}>Open in diff editor</LinkButton>
        )}
      </div>
      <div>
        {rows.map((line, index) => (
          <Line key={index} row={line} />
        ))}
        {isCut && <p className="field-gap muted">Cut short. The diff editor has all of it.</p>}
        {error !== null && <InlineError message={error} />}
      </div>
    </div>
  );
}

function Line({ row }: { row: DiffRow }): ReactNode {
  if (row.kind === 'skipped') return <p className="field-gap muted">{plural(row.lines, 'equal line')}</p>;
  return (
    <div className={`pair-columns field-${row.kind}`}>
      {SIDES.map((side) =>
        row.kind === 'same' ? (
          <div key={side} className="field-text" aria-hidden={side === 'b'}>
            <span />
            <span>{row.text}</span>
          </div>
        ) : (
          <Changed key={side} side={side} pieces={row[side]} />
        ),
      )}
    </div>
  );
}

function Changed({ side, pieces }: { side: Side; pieces: WordRun[] | null }): ReactNode {
  if (!pieces) return <div className="field-text pair-absent" />;
  return (
    <div className={`field-text side-${side}`}>
      <span className="field-sign">{side.toUpperCase()}</span>
      <span>{pieces.map(({ text, isChanged }, index) => (isChanged ? <mark key={index}>{text}</mark> : text))}</span>
    </div>
  );
}
