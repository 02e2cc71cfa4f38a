import type { ReactNode } from 'react';
import type { HeaderData } from '../../core/views/types';
import { TabList } from '../controls/TabList';
import { useInspector } from '../state/hooks';
import type { Tab } from '../tab';
import { TABS } from '../tabs';
import { PanelButtons } from './Panels';

export function Toolbar({ header, current }: { header: HeaderData; current: Tab }): ReactNode {
  const inspector = useInspector();
  return (
    <nav className="toolbar" aria-label="Views">
      <TabList tabs={TABS} current={current.id} onSelect={(tab) => inspector.view.update({ tab })} />
      {current.tools?.map((Tool, index) => (
        <Tool key={`${current.id} ${index}`} header={header} />
      ))}
      <PanelButtons header={header} />
    </nav>
  );
}
