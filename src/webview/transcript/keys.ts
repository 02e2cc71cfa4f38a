import type { Row } from '../../core/views/types';
import { handleMarkKey } from '../charts/marks';
import { rowForKey } from '../controls/list-keys';
import type { Inspector } from '../state/inspector';
import { toggleKey } from '../state/view-state';
import { hasProse, opening, togglePlain } from './row-body';
import type { RowFeed } from './row-feed';

/** Acts on a key pressed in the transcript, and says whether it was one of its keys. */
export function handleKey(key: string, inspector: Inspector, feed: RowFeed): boolean {
  const { total, rows } = feed.value;
  if (!total) return false;
  const index = feed.indexOf(inspector.view.value.selected);
  const { first, last } = feed.visible;
  const target = rowForKey(key, { index, first, pageRows: last - first - 1, total });
  if (target !== undefined) {
    feed.goTo({ index: target, how: key === 'End' ? 'end' : 'step', focus: true });
    return true;
  }
  const row = index === null ? undefined : rows.get(index);
  return row !== undefined && handleRowKey(key, inspector, row);
}

function handleRowKey(key: string, inspector: Inspector, row: Row): boolean {
  const { id } = row;
  const { toggles, expanded, filter } = inspector.view.value;
  const opens = opening(row) !== 'none';
  const isOpen = opens && (toggles[toggleKey(id, 'open')] ?? opening(row) === 'open');
  const nests = row.childCount > 0 && !filter;
  const isExpanded = nests && expanded.includes(id);

  switch (key) {
    case 'Enter':
      if (opens) inspector.setToggle(id, 'open', !isOpen);
      else if (nests) inspector.setExpanded(id, !isExpanded);
      return true;
    case 'ArrowRight':
      if (opens && !isOpen) inspector.setToggle(id, 'open', true);
      else if (nests) inspector.setExpanded(id, true);
      return true;
    case 'ArrowLeft':
      if (isExpanded) inspector.setExpanded(id, false);
      else if (opens) inspector.setToggle(id, 'open', false);
      return true;
    case 'c':
      inspector.act({ name: 'copyEvent', id });
      return true;
    case 'p':
      if (hasProse(row)) togglePlain(inspector, id);
      return true;
    default:
      return handleMarkKey(key, inspector, id);
  }
}
