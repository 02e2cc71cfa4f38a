import './Filters.css';
import type { ReactNode } from 'react';
import type { Filter } from '../../core/analysis/filter';
import { oneLine } from '../../core/display/text';
import { formatCount, formatDuration, plural } from '../../core/display/units';
import { Icon } from '../controls/Icon';
import { LinkButton } from '../controls/LinkButton';
import { InlineError } from '../controls/Notice';
import { useInspector, useView } from '../state/hooks';
import { toggled } from '../state/toggled';
import { useQuery } from '../state/use-query';
import { Dropdown } from '../toolkit';
import { Drawer, DrawerButton } from './Drawer';
import { changed, conditionsOf, KIND_WORDS } from './filter-words';

const DURATIONS_MS = [10, 100, 500, 1000, 2000, 5000, 10_000, 30_000, 60_000, 300_000];
const ANY = 'any';

export function FilterButton(): ReactNode {
  return <DrawerButton name="filter" icon={useView((view) => view.filter !== null) ? 'filter-filled' : 'filter'} />;
}

/** The controls while their drawer is open, and a banner for as long as a filter is on. */
export function Filters({ shown }: { shown: number | null }): ReactNode {
  const filter = useView((view) => view.filter);
  return (
    <>
      <Drawer name="filter">
        <Controls filter={filter} />
      </Drawer>
      {filter && <Banner filter={filter} shown={shown} />}
    </>
  );
}

function Chip({
  label,
  count,
  isOn,
  onClick,
}: {
  label: string;
  count?: number;
  isOn?: boolean;
  onClick: () => void;
}): ReactNode {
  return (
    <button type="button" className="chip" aria-pressed={isOn ?? false} onClick={onClick}>
      {isOn && <Icon name="check" />}
      <span className="ellipsis">{oneLine(label, 80)}</span>{' '}
      {count !== undefined && <span className="aside chip-count">{formatCount(count)}</span>}
    </button>
  );
}

function Group({ label, scrolls, children }: { label: string; scrolls?: boolean; children: ReactNode }): ReactNode {
  return (
    <div className="filter-group" role="group" aria-label={label}>
      <span className="muted" aria-hidden>
        {label}
      </span>
      <div className={scrolls ? 'filter-choices filter-choices-many' : 'filter-choices'}>{children}</div>
    </div>
  );
}

function Controls({ filter }: { filter: Filter | null }): ReactNode {
  const inspector = useInspector();
  const { data: choices, error } = useQuery('filterChoices', {});
  if (!choices) return error !== null && <InlineError message={error} />;
  const { kinds, tools, failuresOnly, agent, minDurationMs } = filter ?? {};
  const set = (change: Filter): void => inspector.view.update({ filter: changed(inspector.view.value.filter, change) });

  return (
    <>
      <Group label="Kind">
        {choices.kinds.map(({ kind, count }) => (
          <Chip
            key={kind}
            label={KIND_WORDS[kind]}
            count={count}
            isOn={kinds?.includes(kind)}
            onClick={() => set({ kinds: toggled(kinds, kind) })}
          />
        ))}
      </Group>
      {choices.tools.length > 0 && (
        <Group label="Tool" scrolls>
          {choices.tools.map(({ name, count }) => (
            <Chip
              key={name}
              label={name}
              count={count}
              isOn={tools?.includes(name)}
              onClick={() => set({ tools: toggled(tools, name) })}
            />
          ))}
        </Group>
      )}
      <Group label="Only">
        <Chip label="Failures" isOn={failuresOnly} onClick={() => set({ failuresOnly: !failuresOnly })} />
        {choices.hasDurations && (
          <Dropdown
            label="Minimum duration"
            value={String(minDurationMs ?? ANY)}
            options={[
              { value: ANY, label: 'Any duration' },
              ...DURATIONS_MS.map((ms) => ({ value: String(ms), label: `At least ${formatDuration(ms)}` })),
            ]}
            onChange={(value) => set({ minDurationMs: value === ANY ? undefined : Number(value) })}
          />
        )}
        {choices.agents.length > 0 && (
          <Dropdown
            label="Agent"
            value={String(agent ?? ANY)}
            options={[
              { value: ANY, label: 'Any agent' },
              { value: 'main', label: 'Main agent' },
              ...choices.agents.map(({ id, label }) => ({ value: String(id), label })),
            ]}
            onChange={(value) => set({ agent: value === ANY ? undefined : value === 'main' ? value : Number(value) })}
          />
        )}
      </Group>
    </>
  );
}

function Banner({ filter, shown }: { filter: Filter; shown: number | null }): ReactNode {
  const inspector = useInspector();
  const { data: choices } = useQuery('filterChoices', typeof filter.agent === 'number' ? {} : null);
  const conditions = conditionsOf(filter, choices?.agents).join(' · ');
  return (
    <div className="filter-banner">
      <Icon name="filter-filled" tone="info" />
      <p className="ellipsis" role="status" title={conditions}>
        <strong>Filtered{shown !== null && ` to ${plural(shown, 'event')}`}:</strong> {conditions}
      </p>
      <LinkButton onClick={() => inspector.view.update({ filter: null })}>Show all events</LinkButton>
    </div>
  );
}
