import { Context } from './context/Context';
import { Files } from './files/Files';
import { FilterButton } from './filters/Filters';
import { PromptsButton } from './filters/Prompts';
import { SearchButton } from './search/SearchBar';
import { TRANSCRIPT_TAB } from './state/view-state';
import type { Tab } from './tab';
import { Timeline } from './timeline/Timeline';
import { Transcript } from './transcript/Transcript';
import { Usage } from './usage/Usage';

export const TABS: [Tab, ...Tab[]] = [
  { id: TRANSCRIPT_TAB, label: 'Transcript', View: Transcript, tools: [SearchButton, FilterButton, PromptsButton] },
  { id: 'timeline', label: 'Timeline', View: Timeline },
  { id: 'usage', label: 'Usage', View: Usage },
  { id: 'context', label: 'Context', View: Context },
  { id: 'files', label: 'Files', View: Files },
];
