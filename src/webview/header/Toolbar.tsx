import './Toolbar.css';
import type { KeyboardEvent, ReactNode } from 'react';
import type { HeaderData } from '../../core/views/types';
import { useInspector } from '../state/hooks';
import type { Tab } from '../tab';
import { TABS } from '../tabs';
import { PanelButtons } from './Panels';

export function tabElementId(tab: Tab): string {
  return `tab-${tab.id}`;
}

export function Toolbar({ header, current }: { header: HeaderData; current: Tab }): ReactNode {
  const inspector = useInspector();

  function move(event: KeyboardEvent): void {
    const index = TABS.indexOf(current);
    const targets: Record<string, number> = {
      ArrowLeft: index - 1,
      ArrowRight: (index + 1) % TABS.length,
      Home: 0,
      End: -1,
    };
    const target = targets[event.key];
    const tab = target === undefined ? undefined : TABS.at(target);
    if (!tab) return;
    event.preventDefault();
    inspector.view.update({ tab: tab.id });
    document.getElementById(tabElementId(tab))?.focus();
  }

  return (
    <nav className="toolbar" aria-label="Views">
      <div role="tablist" className="tabs" onKeyDown={move}>
        {TABS.map((tab) => (
          <button
            key={tab.id}
            id={tabElementId(tab)}
            type="button"
            role="tab"
            aria-selected={tab === current}
            tabIndex={tab === current ? 0 : -1}
            onClick={() => inspector.view.update({ tab: tab.id })}
          >
            {tab.label}
          </button>
        ))}
      </div>
      {current.tools?.map((Tool, index) => (
        <Tool key={`${current.id} ${index}`} header={header} />
      ))}
      <PanelButtons header={header} />
    </nav>
  );
}
