// What happened, above the transcript. Each statement is a link to its event.
import type { EventPlace } from '../../views/event-place';
import type { Overview } from '../../views/overview';
import { overviewLines } from '../../views/overview-lines';
import { definitions } from './parts';
import { escape } from './text';

function link(text: string, at: EventPlace | null): string {
  return at ? `<a href="#e${at.event}">${escape(text)}</a>` : escape(text);
}

export function overviewHtml(overview: Overview): string {
  const rows = overviewLines(overview).map(({ label, text, at }): [string, string] => [label, link(text, at)]);
  const highlights = overview.highlights.map((highlight) => `<li>${link(highlight.text, highlight)}</li>`).join('');
  if (highlights) rows.push(['Highlights', `<ul>${highlights}</ul>`]);
  return rows.length > 0 ? `<section class="overview" aria-label="Overview">${definitions(rows)}</section>` : '';
}
