import { oneLine } from '../../display/text';
import { prettyJson } from '../../model/content';
import type { Fact, Section } from '../../model/values';
import { memberOf } from '../../source/node';
import { factOf, filled } from '../shared/sections';
import { Attributes, EVENT_LIST_KEYS } from './attributes';
import { fieldOf, PATHS } from './shapes';
import type { Span } from './span';

const MAX_FACTS = 200;
const MAX_EVENTS = 20;
const VALUE_CHARS = 300;

function eventsOf(span: unknown): unknown[] {
  return EVENT_LIST_KEYS.map((key) => memberOf(span, key)).find((list): list is unknown[] => Array.isArray(list)) ?? [];
}

function attributeFacts(owner: unknown): Fact[] {
  const attributes = new Attributes(owner);
  const names = [...attributes.names()];
  const facts = names.slice(0, MAX_FACTS).map((name): Fact => {
    const value = attributes.value(name);
    const text = typeof value === 'string' ? value : prettyJson(value);
    return { label: oneLine(name, 100), value: value === undefined ? null : oneLine(text, VALUE_CHARS) };
  });
  const more = names.length - facts.length;
  return more > 0 ? [...facts, { label: 'More', value: `${more} in the source` }] : facts;
}

/** Why a span failed, from its status or else its exception. */
export function failureOf(span: unknown): string | undefined {
  const message = fieldOf(span, PATHS.statusMessage);
  if (typeof message === 'string' && message) return message;
  const names = ['otel.status_description', 'exception.message', 'error.message', 'error.type'];
  return [...eventsOf(span), span].map((owner) => new Attributes(owner).text(names)).find(Boolean);
}

export function describeResource(resource: unknown): Section[] {
  return filled([{ title: 'Attributes', facts: attributeFacts(resource) }]);
}

/** The ids come from the first reading: long numeric ones are rounded in a parsed value. */
export function spanDescriber({ name, traceId, id, parentId, failed }: Span): (span: unknown) => Section[] {
  return (span) =>
    filled([
      {
        title: 'Span',
        facts: Object.entries({
          Name: name,
          Error: failed && (failureOf(span) ?? 'no message'),
          'Span id': id,
          'Parent id': parentId,
          'Trace id': traceId,
        }).flatMap(([label, value]) => (value ? factOf(label, oneLine(value, VALUE_CHARS)) : [])),
      },
      { title: 'Attributes', facts: attributeFacts(span) },
      ...eventsOf(span)
        .slice(0, MAX_EVENTS)
        .map((event) => {
          const eventName = memberOf(event, 'name');
          const title = typeof eventName === 'string' ? `Event ${oneLine(eventName, 60)}` : 'Event';
          return { title, facts: attributeFacts(event) };
        }),
    ]).map((section) => ({ ...section, isRaw: true }));
}
