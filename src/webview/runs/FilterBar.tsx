import '../controls/search-field.css';
import { type ReactNode, useId, useRef, useState } from 'react';
import { NOT_RECORDED } from '../../core/display/units';
import { sentenceCase } from '../../core/display/words';
import { TRACE_STATUSES } from '../../core/model/values';
import { Chevron, Icon } from '../controls/Icon';
import { isFindKey, usePageKey } from '../controls/page-keys';
import { Dropdown } from '../toolkit';
import { useRuns, useRunsView } from './runs';
import { questionsAsked } from './view';

const OUTCOMES = [
  { value: 'any', label: 'Any outcome' } as const,
  ...TRACE_STATUSES.map((value) => ({
    value,
    label: sentenceCase(value === 'unknown' ? NOT_RECORDED : value),
  })),
];

export function FilterBar({ isSinceValid }: { isSinceValid: boolean }): ReactNode {
  const runs = useRuns();
  const filter = useRunsView((view) => view.listing.filter);
  const question = useRunsView((view) => view.question);
  const isOpen = useRunsView((view) => view.showsQuestions);
  const asked = useRunsView(questionsAsked);
  const words = useRef<HTMLInputElement>(null);
  usePageKey(isFindKey, () => words.current?.focus());
  return (
    <div role="search" className="runs-filters">
      <div className="runs-filter-line">
        <div className="search-field">
          <Icon name="filter" tone="muted" />
          <input
            ref={words}
            aria-label="Filter the runs"
            placeholder="Filter by prompt, model, file or highlight"
            value={filter.words}
            onChange={({ target }) => runs.filter({ words: target.value })}
          />
        </div>
        <Dropdown
          label="Outcome"
          value={filter.status}
          options={OUTCOMES}
          onChange={(status) => runs.filter({ status })}
        />
        <button
          type="button"
          className="questions-button"
          aria-expanded={isOpen}
          onClick={() => runs.view.update({ showsQuestions: !isOpen })}
        >
          <Chevron open={isOpen} /> Which runs…{asked > 0 && <span className="count-badge">{asked}</span>}
        </button>
      </div>
      {isOpen && (
        <div className="questions">
          <Field
            label="Changed this file"
            hint="src/cart.ts"
            value={filter.changed}
            onChange={(changed) => runs.filter({ changed })}
          />
          <SlowField
            label="Ran this command"
            hint="git (push|reset)"
            value={question.ran}
            onChange={(ran) => runs.ask({ ran })}
          />
          <SlowField
            label="Said this"
            hint="Any text of the run"
            value={question.text}
            onChange={(text) => runs.ask({ text })}
          />
          <Field
            label="Since"
            hint="7d, 12h or 2026-03-01"
            value={filter.since}
            note={!isSinceValid && 'not an age or a date'}
            isInvalid={!isSinceValid}
            onChange={(since) => runs.filter({ since })}
          />
        </div>
      )}
    </div>
  );
}

interface FieldProps {
  label: string;
  hint: string;
  value: string;
  note?: string | false;
  isInvalid?: boolean;
  onChange: (value: string) => void;
  onDone?: () => void;
}

function Field({ label, hint, value, note, isInvalid, onChange, onDone }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div>
      <p className="aside ellipsis">
        <label htmlFor={id}>{label}</label>
        {note && <span className={isInvalid ? 'tone-bad' : undefined}> · {note}</span>}
      </p>
      <div className="search-field">
        <input
          id={id}
          placeholder={hint}
          spellCheck={false}
          aria-invalid={isInvalid}
          value={value}
          onChange={({ target }) => onChange(target.value)}
          onKeyDown={({ key }) => key === 'Enter' && onDone?.()}
          onBlur={onDone}
        />
      </div>
    </div>
  );
}

/** For a question that reads every file again, which must not happen at each letter. */
function SlowField({ value, onChange, ...field }: FieldProps): ReactNode {
  const [draft, setDraft] = useState<string | null>(null);
  function apply(text: string): void {
    setDraft(null);
    onChange(text);
  }
  return (
    <Field
      {...field}
      value={draft ?? value}
      note={draft !== null && 'press Enter'}
      onChange={(typed) => (typed ? setDraft(typed) : apply(''))}
      onDone={() => apply(draft ?? value)}
    />
  );
}
