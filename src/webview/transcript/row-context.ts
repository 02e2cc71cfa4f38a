import { createContext } from 'react';
import type { TooltipTriggers } from '../controls/Tooltip';

/** What a row tells its first line. */
export const RowContext = createContext<{
  /** Selected or under the pointer. */
  active: boolean;
  /** Set where the row has a timing hover. */
  hover?: TooltipTriggers['pointer'];
}>({ active: false });
