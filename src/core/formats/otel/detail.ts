import { oneLine } from '../../display/text';
import type { Section } from '../../model/values';
import { decoders } from '../../source/decoders';
import { memberOf } from '../../source/node';
import { filled } from '../shared/sections';
import { sectionOf } from '../spans/fields';
import { AttributeValues, EVENT_LIST_KEYS } from './attributes';

const MAX_EVENTS = 20;

function attributesOf(owner: unknown, title = 'Attributes'): Section {
  const attributes = new AttributeValues(owner);
  return sectionOf(
    title,
    attributes.names.map((name) => [name, attributes.value(name)]),
  );
}

function describeEvent(event: unknown): Section {
  const name = memberOf(event, 'name');
  return attributesOf(event, typeof name === 'string' ? `Event ${oneLine(name, 60)}` : 'Event');
}

export const DETAIL = decoders('otel.detail', {
  resource: (resource: unknown) => filled([attributesOf(resource)]),
  span(span: unknown) {
    const events: unknown[] = EVENT_LIST_KEYS.map((key) => memberOf(span, key)).find(Array.isArray) ?? [];
    return [attributesOf(span), ...events.slice(0, MAX_EVENTS).map(describeEvent)];
  },
});
