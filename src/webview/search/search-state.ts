import type { CurrentMatch } from '../../core/views/search';
import type { Inspector } from '../state/inspector';
import { toggleKey, type ViewState } from '../state/view-state';

/** A match this near the start of its text shows without "Show all". */
const NEAR = { lines: 3, chars: 250 };

/** Changes the search, and leads the transcript to the match that is then current. */
export function jumpToMatch(inspector: Inspector, change: Partial<ViewState['search']>): void {
  inspector.updatePart('search', change);
  inspector.matches.update({ jumps: inspector.matches.value.jumps + 1 });
}

/** Opens all that hides a match inside its row. */
export function unfoldTo(inspector: Inspector, { id, part, holder, line, before, isFar }: CurrentMatch): void {
  const toggles = {
    ...inspector.view.value.toggles,
    [toggleKey(id, 'open')]: true,
    [toggleKey(id, 'fragments')]: false,
  };
  if (part === 'details') toggles[toggleKey(id, 'detail')] = true;
  const needsAll = !isFar && (line > NEAR.lines || before.length > NEAR.chars || holder?.startsWith('edit'));
  if (needsAll) toggles[toggleKey(id, `found ${holder}`)] = true;
  // An earlier "Show less" gives way.
  const kept = Object.entries(toggles).filter(([key, on]) => on || !needsAll || !key.startsWith(toggleKey(id, 'all ')));
  inspector.view.update({ toggles: Object.fromEntries(kept) });
}
