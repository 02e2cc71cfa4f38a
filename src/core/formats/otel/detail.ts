import { oneLine } from '../../display/text';
import { prettyJson } from '../../model/content';
import type { Fact, Section } from '../../model/values';
import { decoders } from '../../source/decoders';
import { memberOf } from '../../source/node';
import { filled } from '../shared/sections';
import { DETAIL_CHARS } from '../spans/span';
import { AttributeValues, EVENT_LIST_KEYS } from './attributes';

const MAX_FACTS = 200;
const MAX_EVENTS = 20;

function attributesOf(owner: unknown, title = 'Attributes'): Section {
  const attributes = new AttributeValues(owner);
  const { names } = attributes;
  const facts = names.slice(0, MAX_FACTS).map((name): Fact => {
    const value = attributes.value(name);
    const text = typeof value === 'string' ? value : prettyJson(value);
    return { label: oneLine(name, 100), value: value === undefined ? null : oneLine(text, DETAIL_CHARS) };
  });
  if (names.length > MAX_FACTS) facts.push({ label: 'More', value: `${names.length - MAX_FACTS} in the source` });
  return { title, facts };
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
