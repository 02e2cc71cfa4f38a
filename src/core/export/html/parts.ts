// The small pieces that the header and the events share.
import type { Maybe } from '../../display/text';
import { NOT_RECORDED } from '../../display/units';
import type { Section } from '../../model/values';
import type { FindingView } from '../../views/types';
import { escape } from './text';

export function span(className: string, text: Maybe): string {
  return text ? `<span class="${className}">${escape(text)}</span>` : '';
}

/** Values are HTML. */
export function definitions(rows: readonly (readonly [string, string])[]): string {
  const cells = rows.map(([name, value]) => `<dt>${escape(name)}</dt><dd>${value}</dd>`);
  return cells.length > 0 ? `<dl class="facts">${cells.join('')}</dl>` : '';
}

export function sectionsHtml(sections: readonly Section[]): string {
  return sections
    .map(({ title, facts = [], items = [] }) => {
      const rows = facts.map(
        ({ label, value, state, note }) =>
          [label, `${escape(value ?? NOT_RECORDED)} ${span('tag', state)} ${span('muted', note)}`] as const,
      );
      const list = items.map((item) => `<li>${escape(item)}</li>`).join('');
      return `<p class="h">${escape(title)}</p>${definitions(rows)}${list && `<ul>${list}</ul>`}`;
    })
    .join('');
}

export function findingHtml({ severity, message, rule, location, event }: FindingView, isLinked = false): string {
  const place = escape(`${location.path}:${location.line}`);
  const where = isLinked && event !== null ? `<a href="#e${event}">${place}</a>` : place;
  return `<p class="finding ${severity}"><b>${severity}</b> ${escape(message)} <span class="muted">${escape(rule)} · ${where}</span></p>`;
}
