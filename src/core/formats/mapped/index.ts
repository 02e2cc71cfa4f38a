import { oneLine } from '../../display/text';
import type { Head } from '../../source/head';
import { isObject, valueAt } from '../../source/node';
import type { Format } from '../format';
import type { Mapping } from './mapping';
import { keysOf, listOf } from './paths';
import { fitting, MappedReader } from './reader';

/** The reading half of a format that a mapping describes. */
export function mappedBy(mapping: Mapping): Pick<Format, 'readDocument' | 'readRecords'> {
  return {
    readDocument: (document, { builder }) => new MappedReader(builder, mapping).document(document),
    readRecords: ({ builder }) => new MappedReader(builder, mapping),
  };
}

/** Whether it finds anything in the first records. A glob may also cover files that it was not meant for. */
function findsAnything(mapping: Mapping, { records }: Head): boolean {
  return records.filter(isObject).some((record) => {
    const at = (path: string): unknown => valueAt(record, ...keysOf(path).filter((key) => key !== '*'));
    const kind = listOf(mapping.kind).map((path) =>
      typeof at(path) === 'object' ? '' : String((at(path) as string | undefined) ?? ''),
    );
    return fitting(mapping, kind.join('/')).some(({ event: { when, each, text, tool, output } }) =>
      when ? kind.some(Boolean) : [each, text, tool, output].flatMap(listOf).some((path) => at(path) != null),
    );
  });
}

export function mappedFormat(mapping: Mapping): Format {
  const recognise = (head: Head): boolean => findsAnything(mapping, head);
  const traits = { cacheAccounting: 'included', reading: 'mapped' } as const;
  return {
    id: 'mapped',
    label: oneLine(mapping.name ?? 'Your own format', 80),
    traits,
    recognise,
    opensItself: recognise,
    ...mappedBy(mapping),
  };
}

export function inferredFormat(mapping: Mapping): Format {
  const traits = { cacheAccounting: 'unknown', reading: 'inferred' } as const;
  return {
    id: 'inferred',
    label: 'Unknown format',
    traits,
    recognise: () => true,
    opensItself: () => false,
    ...mappedBy(mapping),
  };
}
