// The user's own formats: reading them from a config, and writing a draft into one.
import { basename } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import * as z from 'zod';
import { toJson } from '../display/text';
import { eventSchema, type Mapping, mappingSchema } from '../formats/mapped/mapping';
import { listOf } from '../formats/mapped/paths';
import { isObject, type Node } from '../source/node';
import { coverOf } from './globs';

export interface DeclaredFormat {
  covers(tracePath: string): boolean;
  mapping: Mapping;
}

/** An entry of `events` that has a mistake is left out, so that the rest still shows while it is being written. */
export function declaredFormats(list: Node, configPath: string): DeclaredFormat[] {
  return list.items().flatMap((entry) => {
    const events = entry
      .at('events')
      .items()
      .flatMap(({ value }) => eventSchema.safeParse(value).data ?? []);
    const { data } = z.object(mappingSchema.shape).safeParse(isObject(entry.value) && { ...entry.value, events });
    if (!data) return [];
    const { files, ...mapping } = data;
    return { covers: coverOf(listOf(files), configPath), mapping };
  });
}

/** An entry a line, which is easier to correct than a field a line. */
function printed(value: object, indent: string): string {
  const inLine = (member: unknown): string =>
    Array.isArray(member) ? `[${member.map(inLine).join(', ')}]` : toJson(member);
  const { events, ...fields } = value as { events?: object[] };
  const members = Object.entries(fields).map(([key, member]) => `"${key}": ${inLine(member)}`);
  if (!events) return `{ ${members.join(', ')} }`;
  const inner = `${indent}  `;
  const list = events.map((event) => `\n${inner}  ${printed(event, `${inner}  `)}`).join(',');
  return `{${[...members, `"events": [${list}\n${inner}]`].map((member) => `\n${inner}${member}`).join(',')}\n${indent}}`;
}

/** The config's text with a mapping for one file added, ahead of any others, since the first that covers a file reads it. */
export function withMapping(configText: string, tracePath: string, mapping: Mapping): string {
  const files = `**/${basename(tracePath).replace(/[*?[\]{}()!+@|\\]/g, '\\$&')}`;
  const placeholder = `mapping ${configText.length}`;
  const text = configText.trim() === '' ? '{}\n' : configText;
  const options = { isArrayInsertion: true, formattingOptions: { insertSpaces: true, tabSize: 2 } };
  return applyEdits(text, modify(text, ['formats', 0], placeholder, options)).replace(`"${placeholder}"`, () =>
    printed({ name: 'My agent', files, ...mapping }, '    '),
  );
}
