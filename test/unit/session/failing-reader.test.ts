import { expect, test } from 'vitest';
import type { Format } from '../../../src/core/formats/format';
import { Builder } from '../../../src/core/model/builder';
import { Trace } from '../../../src/core/model/trace';
import { Inspection } from '../../../src/core/views/inspection';
import { Checker } from '../../../src/core/rules/checker';
import { FileReading } from '../../../src/core/session/file-reading';
import { recognise } from '../../../src/core/session/recognise';
import type { Node } from '../../../src/core/source/node';
import { StoredFile } from '../../../src/core/source/storage';
import { jsonLines, type Reading, readingOf } from '../../support/traces';

const messages = ['one', 'trap', 'three'].map((content) => ({ role: 'user', content }));

function say(builder: Builder, message: Node): void {
  if (message.at('content').value === 'trap') throw new TypeError('tripped');
  builder.user(message, message.at('content'));
}

function readWith(text: string, readers: Partial<Format>): Reading {
  const stored = new StoredFile({ path: 'trace', bytes: Buffer.from(text) });
  const recognised = recognise(stored.file);
  const format = { ...recognised.format, ...readers };
  const trace = new Trace(format.id, format.label, format.traits);
  Array.from(new FileReading(stored, { ...recognised, format }, new Builder(trace)).read());
  return readingOf(new Inspection(trace, new Checker(trace).run({ growing: false })));
}

const said = ({ events }: Reading): string[] => events.filter(({ kind }) => kind === 'user').map(({ text }) => text);

test('a document reader that throws costs one finding, and what it read stays', () => {
  const reading = readWith(`{"messages":[\n${messages.map((each) => JSON.stringify(each)).join(',\n')}]}`, {
    *readDocument(document, { builder }) {
      for (const message of document.items('messages')) yield say(builder, message);
    },
  });
  expect(said(reading)).toEqual(['one']);
  expect(reading.findings).toMatchObject([
    { message: 'The reader failed on this record, and read no further: tripped.', location: { line: 3 } },
  ]);
});

test('a log reader that throws costs that record, and at its end nothing', () => {
  const reading = readWith(jsonLines(messages), {
    readRecords: ({ builder }) => ({
      record: (message) => say(builder, message),
      finish() {
        throw new TypeError('late');
      },
    }),
  });
  expect(said(reading)).toEqual(['one', 'three']);
  expect(reading.findings.map(({ message, location }) => [message, location.line])).toEqual([
    ['The reader failed on this record: tripped.', 2],
    ['The reader failed at the end of the file: late.', 3],
  ]);
});
