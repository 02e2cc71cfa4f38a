import './TabList.css';
import type { KeyboardEvent, ReactNode } from 'react';

interface Props<Id> {
  tabs: readonly { id: Id; label: string }[];
  current: Id;
  onSelect: (id: Id) => void;
}

export function tabElementId(id: string): string {
  return `tab-${id}`;
}

export function TabList<Id extends string>({ tabs, current, onSelect }: Props<Id>): ReactNode {
  function move(event: KeyboardEvent): void {
    const index = tabs.findIndex(({ id }) => id === current);
    const targets: Record<string, number> = {
      ArrowLeft: index - 1,
      ArrowRight: (index + 1) % tabs.length,
      Home: 0,
      End: -1,
    };
    const target = targets[event.key];
    const tab = target === undefined ? undefined : tabs.at(target);
    if (!tab) return;
    event.preventDefault();
    onSelect(tab.id);
    document.getElementById(tabElementId(tab.id))?.focus();
  }

  return (
    <div role="tablist" className="tabs" onKeyDown={move}>
      {tabs.map(({ id, label }) => (
        <button
          key={id}
          id={tabElementId(id)}
          type="button"
          role="tab"
          aria-selected={id === current}
          tabIndex={id === current ? 0 : -1}
          onClick={() => onSelect(id)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}
