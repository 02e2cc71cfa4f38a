import { roundCost } from '../../analysis/cost/run-cost';
import { sectionsOf } from '../../analysis/sections';
import { dotted, oneLine } from '../../display/text';
import { type Cost, formatDuration, plural } from '../../display/units';
import { readBody } from '../../model/body';
import { readableOf } from '../../model/content';
import { childrenOf, type Entry, type Round, type TraceEvent } from '../../model/events';
import { walk } from '../../model/placement';
import { badgeOf, labelOf } from '../../views/lines';
import { fragmentCount } from '../../views/rows';
import { roundFigures } from '../../views/words';
import type { Material } from '../material';
import { argumentsHtml, callSummary, resultHtml } from './call';
import { findingHtml, sectionsHtml, span } from './parts';
import { escape, images, pre, prose } from './text';

/** A longer prompt starts folded, so that the run isn't pushed off the screen. */
const OPEN_PROMPT_CHARS = 1500;
const PREVIEW_CHARS = 300;
/** The file sets how deep sub-agents go, and browsers flatten a page that nests too far. */
const MAX_NESTING = 12;

/** What stands before an event's children, and after them. */
type Wrapping = [opening: string, closing: string];

function roundHtml(round: Round, cost: Cost, showsModel: boolean): string {
  const figures = dotted(showsModel && round.model, ...roundFigures(round, cost));
  const tags = span('tag', round.status !== 'completed' && round.status) + span('tag', round.abandoned && 'rewound');
  return `<h2 id="e${round.id}">${escape(labelOf(round))} ${span('muted', figures)}${tags}</h2>`;
}

function entryHtml(entry: Entry, sections: string): string {
  const { kind, id, durationMs, extra } = entry;
  const { text, images: urls } = readableOf(readBody(entry.body));
  const isProse = kind === 'user' || kind === 'text' || kind === 'reasoning';
  const body = (text && (isProse ? prose(text, kind === 'user') : pre(text))) + images(urls) + sections;
  const fragments = fragmentCount(entry);
  const isOpen = kind === 'user' ? text.length <= OPEN_PROMPT_CHARS : isProse || extra?.marker === 'error';
  const figures = dotted(
    fragments > 1 && `${plural(fragments, 'fragment')} merged`,
    durationMs !== null && formatDuration(durationMs),
  );
  const line = [
    span('name', labelOf(entry)),
    span('tag', entry.abandoned && 'rewound'),
    span('tag', extra?.sealed),
    span('tag', badgeOf(entry)),
    span('preview', oneLine(text, PREVIEW_CHARS)),
    span('figures', figures),
  ].join('');
  const attributes = `id="e${id}" class="entry ${kind}${extra?.marker ? ` is-${extra.marker}` : ''}"`;
  return body
    ? `<details ${attributes}${isOpen ? ' open' : ''}><summary>${line}</summary><div class="body">${body}</div></details>`
    : `<div ${attributes}><div class="line">${line}</div></div>`;
}

function wrappingOf(material: Material, original: TraceEvent): Wrapping {
  const event = material.event(original);
  const findings = material
    .findingsOn(original)
    .map((finding) => findingHtml(finding))
    .join('');
  const sections = event.kind === 'note' ? '' : sectionsHtml(sectionsOf(event));
  const hasChildren = childrenOf(event).length > 0;
  switch (event.kind) {
    case 'round': {
      // The masked round may have lost its model's name, and so its price.
      const cost = roundCost(material.pricing, original as Round);
      return [roundHtml(event, cost, material.summary.models.length > 1) + sections, findings];
    }
    case 'fold': {
      const line = span('name', plural(event.children.length, 'bookkeeping record'));
      return [
        `<details id="e${event.id}" class="entry fold"><summary>${line}</summary><div class="body">`,
        `</div></details>${findings}`,
      ];
    }
    case 'call':
      return [
        `<details id="e${event.id}" class="call"><summary>${callSummary(material, event)}</summary><div class="body">` +
          `${argumentsHtml(event)}${hasChildren ? '<div class="nested">' : ''}`,
        `${hasChildren ? '</div>' : ''}${resultHtml(event)}${sections}</div></details>${findings}`,
      ];
    default:
      return [entryHtml(event, sections), findings];
  }
}

export function* eventPieces(material: Material): Iterable<string> {
  const closings: string[] = [];
  for (const { event, depth } of walk(material.trace.main.events)) {
    while (closings.length > Math.min(depth, MAX_NESTING)) yield `${closings.pop() ?? ''}\n`;
    const [opening, closing] = wrappingOf(material, event);
    closings.push(closing);
    // Before the fold and not in it, as a summary must hold nothing else that can be clicked.
    if (event.kind !== 'fold')
      yield `<a class="anchor" href="#e${event.id}" title="Link to this event" aria-label="Link to this event">#</a>`;
    yield opening;
  }
  yield* closings.reverse();
}
