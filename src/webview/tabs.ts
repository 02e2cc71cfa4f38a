import type { ComponentType } from 'react';
import type { Overview } from '../core/views/types';
import { Files } from './files/Files';
import { FilterButton } from './filters/Filters';
import { PromptsButton } from './filters/Prompts';
import { SearchButton } from './search/SearchBar';
import { TRANSCRIPT_TAB } from './state/view-state';
import { Timeline } from './timeline/Timeline';
import { Transcript } from './transcript/Transcript';
import { Usage } from './usage/Usage';

export interface TabProps {
  overview: Overview;
}

export interface Tab {
  id: string;
  label: string;
  /** Fills a flex column, and does its own scrolling. It is mounted only while its tab is chosen. */
  View: ComponentType<TabProps>;
  /** Controls that stand in the toolbar while the tab is chosen. */
  tools?: ComponentType<TabProps>[];
}

export const TABS: [Tab, ...Tab[]] = [
  { id: TRANSCRIPT_TAB, label: 'Transcript', View: Transcript, tools: [SearchButton, FilterButton, PromptsButton] },
  { id: 'timeline', label: 'Timeline', View: Timeline },
  { id: 'usage', label: 'Usage', View: Usage },
  { id: 'files', label: 'Files', View: Files },
];
