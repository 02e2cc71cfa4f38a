// Repairs a text, and holds the copy to what every repair promises.
import assert from 'node:assert/strict';
import { Repair, type RepairReport } from '../../src/core';
import { readBody } from '../../src/core/model/body';
import { readableOf } from '../../src/core/model/content';
import { isObject } from '../../src/core/source/node';
import { read } from './traces';

export interface Repaired {
  copy: string;
  report: RepairReport;
}

export async function repaired(text: string | Buffer, name = 'copy'): Promise<Repaired> {
  const repair = await Repair.of({ path: 'trace', bytes: Buffer.from(text) }, { linked: false });
  return { copy: Buffer.concat([...repair.chunks(name)]).toString(), report: repair.report(name) };
}

/** As strictly as an agent reads it. */
export function recordsOf(text: string): Record<string, unknown>[] {
  const lines = /^\s*[{[]\s*[\r\n]/.test(text) ? [text] : text.split('\n').filter((line) => line.trim() !== '');
  return lines.map((line): unknown => JSON.parse(line)).filter(isObject);
}

/** The ids that an agent reaches from the last record of its log, and the one that it then fails to find. The first record may go on from another file. */
export function chainOf(text: string): { ids: unknown[]; missing: unknown } {
  const entries = recordsOf(text).filter((record) => 'parentUuid' in record || 'parentId' in record);
  const parents = new Map(entries.map((entry) => [entry.uuid ?? entry.id, entry.parentUuid ?? entry.parentId]));
  const ids: unknown[] = [];
  let id = entries.at(-1)?.uuid ?? entries.at(-1)?.id;
  for (; parents.has(id) && !ids.includes(id); id = parents.get(id)) ids.unshift(id);
  return { ids, missing: id === [...parents.values()][0] ? null : (id ?? null) };
}

/** What was said, and each call that went well with what it gave. Only letters count, and no key. */
function substanceOf(text: string): { said: string[]; successes: string[] } {
  const { trace } = read(text);
  const words = (value: unknown): string => readableOf(value).text.replace(/sk-ant-\S+|\P{L}/gu, '');
  return {
    said: trace.events.flatMap((event) =>
      event.kind === 'user' || event.kind === 'text' ? words(readBody(event.body)) || [] : [],
    ),
    successes: trace.calls
      .filter(({ status }) => status === 'ok')
      .map(({ name, output }) => `${name} ${words(readBody(output))}`),
  };
}

/** `faulty` is `healthy` with faults that can all be mended. Without the latter, any of its calls may be the fault. */
export async function assertMended(healthy: string | null, faulty: string): Promise<Repaired> {
  const { copy, report } = await repaired(faulty);
  const errors = read(copy).findings.filter(({ severity, fix }) => severity === 'error' || fix);
  assert.deepEqual(
    errors.map(({ message }) => message),
    [],
  );
  assert.equal(chainOf(copy).missing, null, 'the chain of parents is cut');

  const [whole, before, after] = [healthy ?? faulty, faulty, copy].map(substanceOf);
  for (const kind of healthy === null ? (['said'] as const) : (['said', 'successes'] as const)) {
    const survivors = whole![kind].filter((one) => before![kind].includes(one));
    assert.deepEqual(
      survivors.filter((one) => !after![kind].some((kept) => kept.includes(one))),
      [],
      'something healthy is lost',
    );
  }
  assert.deepEqual((await repaired(copy)).report.changes, [], 'a second repair has work to do');
  return { copy, report };
}
