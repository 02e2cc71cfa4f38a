import type { ComponentType } from 'react';
import type { HeaderData } from '../core/views/types';

export interface TabProps {
  header: HeaderData;
}

export interface Tab {
  id: string;
  label: string;
  /** Fills a flex column, and does its own scrolling. It is mounted only while its tab is chosen. */
  View: ComponentType<TabProps>;
  /** Controls that stand in the toolbar while the tab is chosen. */
  tools?: ComponentType<TabProps>[];
}
