import './SearchBar.css';
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { formatCount } from '../../core/display/units';
import { Icon } from '../controls/Icon';
import { InlineError } from '../controls/Notice';
import { usePageKey } from '../controls/page-keys';
import { ToolButton } from '../controls/ToolButton';
import { useInspector, useStore, useView } from '../state/hooks';
import { IconButton } from '../toolkit';
import { type Search, useSearch } from './use-search';

export function SearchButton(): ReactNode {
  const inspector = useInspector();
  const isOpen = useView((view) => view.search.isOpen);
  const toggle = (): void => (isOpen ? inspector.updatePart('search', { isOpen: false }) : inspector.openSearch());
  return <ToolButton icon="search" label="Search" expanded={isOpen} onClick={toggle} />;
}

export function SearchBar(): ReactNode {
  return useView((view) => view.search.isOpen) && <OpenSearchBar />;
}

function countText(text: string, { result, error }: Search, isFiltered: boolean): string {
  if (text === '' || error !== null) return '';
  if (!result) return 'Searching…';
  const count = result.total === 0 ? 'No results' : `${formatCount(result.index + 1)} of ${formatCount(result.total)}`;
  return isFiltered ? `${count} in filter` : count;
}

function OpenSearchBar(): ReactNode {
  const inspector = useInspector();
  const { text, matchCase, isRegex } = useView((view) => view.search);
  const isFiltered = useView((view) => view.filter !== null);
  const wantsFocus = useStore(inspector.searchFocus, ({ pending }) => pending);
  const bar = useRef<HTMLDivElement>(null);
  const input = useRef<HTMLInputElement>(null);
  const search = useSearch(bar);
  const { result, error, change, step } = search;

  useEffect(() => {
    if (!wantsFocus) return;
    input.current?.focus();
    input.current?.select();
    inspector.searchFocus.update({ pending: false });
  }, [inspector, wantsFocus]);

  usePageKey(
    ({ key }) => key === 'F3',
    ({ shiftKey }) => step(shiftKey ? -1 : 1),
  );

  function close(): void {
    const row = bar.current?.parentElement?.querySelector<HTMLElement>('.row[aria-current]');
    row?.focus({ preventScroll: true });
    inspector.updatePart('search', { isOpen: false });
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape') close();
    else if (event.key === 'Enter' && event.target === input.current) step(event.shiftKey ? -1 : 1);
    else if (event.altKey && event.code === 'KeyC') change({ matchCase: !matchCase });
    else if (event.altKey && event.code === 'KeyR') change({ isRegex: !isRegex });
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <div ref={bar} className="strip search-bar" role="search" onKeyDown={onKeyDown}>
      <div className="search-field">
        <Icon name="search" tone="muted" />
        <input
          ref={input}
          type="text"
          aria-label="Search the trace"
          aria-invalid={error !== null}
          placeholder="Search the trace"
          spellCheck={false}
          value={text}
          onChange={(event) => change({ text: event.target.value })}
        />
        <ToolButton
          icon="case-sensitive"
          label="Match case"
          shortcut="Alt+C"
          pressed={matchCase}
          onClick={() => change({ matchCase: !matchCase })}
        />
        <ToolButton
          icon="regex"
          label="Regular expression"
          shortcut="Alt+R"
          pressed={isRegex}
          onClick={() => change({ isRegex: !isRegex })}
        />
      </div>
      <span className={result?.total === 0 ? 'search-count tone-bad' : 'search-count muted'} role="status">
        {countText(text, search, isFiltered)}
      </span>
      <IconButton
        icon="arrow-up"
        label="Previous match"
        shortcut="Shift+Enter"
        disabled={!result?.total}
        onClick={() => step(-1)}
      />
      <IconButton
        icon="arrow-down"
        label="Next match"
        shortcut="Enter"
        disabled={!result?.total}
        onClick={() => step(1)}
      />
      <IconButton icon="close" label="Close the search" shortcut="Escape" onClick={close} />
      {error !== null && (
        <div className="search-error" role="alert">
          <InlineError message={error} />
        </div>
      )}
    </div>
  );
}
