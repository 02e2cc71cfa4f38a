import './RunPicker.css';
import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from 'react';
import { oneLine } from '../../core/display/text';
import { formatCount } from '../../core/display/units';
import type { HeaderData } from '../../core/views/types';
import { Icon } from '../controls/Icon';
import { LinkButton } from '../controls/LinkButton';
import { InlineError } from '../controls/Notice';
import { Pager } from '../controls/Pager';
import { stepThrough } from '../controls/step-through';
import { Tag } from '../controls/Tag';
import { useInspector } from '../state/hooks';
import { useQuery } from '../state/use-query';

const PAGE = 100;

/** Chooses one of a file's runs, or all of them. */
export function RunPicker({ total, shown }: HeaderData['runs']): ReactNode {
  const inspector = useInspector();
  const id = useId();
  const popover = useRef<HTMLDivElement>(null);
  const [isOpen, setOpen] = useState(false);
  const all = `All ${formatCount(total)} traces`;
  const current = shown ? oneLine(shown.label) : all;

  function pick(runId: string | null): void {
    popover.current?.hidePopover();
    if (runId !== (shown?.id ?? null)) inspector.pickTrace(runId);
  }

  function showTable(): void {
    popover.current?.hidePopover();
    inspector.act({ name: 'showRuns' });
  }

  return (
    <>
      <button type="button" className="run-button" popoverTarget={id} aria-label={`Trace: ${current}`} title={current}>
        <span className="ellipsis">{current}</span>
        <Icon name="chevron-down" />
      </button>
      <div
        id={id}
        ref={popover}
        className="run-picker"
        popover="auto"
        role="dialog"
        aria-label="Traces of this file"
        onToggle={({ newState }) => setOpen(newState === 'open')}
      >
        {isOpen && <RunList all={all} shownId={shown?.id ?? null} onPick={pick} />}
        {isOpen && (
          <p>
            <LinkButton onClick={showTable}>Show as a table</LinkButton>
          </p>
        )}
      </div>
    </>
  );
}

interface ListProps {
  all: string;
  shownId: string | null;
  onPick: (id: string | null) => void;
}

function RunList({ all, shownId, onPick }: ListProps): ReactNode {
  const list = useRef<HTMLUListElement>(null);
  const [{ text, offset }, setPage] = useState({ text: '', offset: 0 });
  const { data, error } = useQuery('runs', { text, offset, limit: PAGE }, { keepPrevious: true });
  const lines = [...(text || offset ? [] : [{ id: null, label: all, score: undefined }]), ...(data?.runs ?? [])];

  function enterList(event: KeyboardEvent): void {
    if (event.key !== 'ArrowDown' && event.key !== 'Enter') return;
    event.preventDefault();
    list.current?.querySelector('button')?.focus();
  }

  return (
    <>
      <div className="search-field">
        <Icon name="search" />
        <input
          autoFocus
          aria-label="Find a trace"
          placeholder="Find a trace"
          value={text}
          onChange={({ target }) => setPage({ text: target.value, offset: 0 })}
          onKeyDown={enterList}
        />
      </div>
      {error !== null && <InlineError message={error} />}
      {data?.total === 0 && <p className="muted">No trace matches.</p>}
      <ul key={offset} ref={list} className="plain-list" onKeyDown={stepThrough}>
        {lines.map(({ id, label, score }, index) => (
          <li key={index}>
            <button
              type="button"
              className="choice"
              aria-current={id === shownId}
              tabIndex={index ? -1 : 0}
              onClick={() => onPick(id)}
            >
              <span className="ellipsis">{oneLine(label)}</span>{' '}
              {score !== undefined && <Tag text={`score ${score}`} />}{' '}
              <span className="run-id ellipsis muted">{oneLine(id ?? '')}</span>
            </button>
          </li>
        ))}
      </ul>
      <Pager
        offset={offset}
        shown={data?.runs.length ?? 0}
        total={data?.total ?? 0}
        size={PAGE}
        onTurn={(to) => setPage({ text, offset: to })}
      />
    </>
  );
}
