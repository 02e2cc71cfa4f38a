// Turns a file's own descriptive fields into sections, leaving out what the file doesn't have.
import type { Trace } from '../../model/trace';
import type { Fact, Section } from '../../model/values';
import { valueAt } from '../../source/node';

function wordsOf(value: unknown): string | undefined {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
}

/** The plain values of a list, as text. */
export function itemsOf(list: unknown): string[] {
  return Array.isArray(list) ? list.flatMap((item) => wordsOf(item) ?? []) : [];
}

/** A null reads "not recorded"; an absent or structured value gives no fact. */
export function factOf(label: string, value: unknown): Fact[] {
  const text = value === null ? null : (wordsOf(value) ?? (itemsOf(value).join(', ') || undefined));
  return text === undefined ? [] : [{ label, value: text }];
}

/** `labels` maps each member's key to its label. */
export function factsOf(holder: unknown, labels: Record<string, string>): Fact[] {
  return Object.entries(labels).flatMap(([key, label]) => factOf(label, valueAt(holder, key)));
}

export function filled(sections: Section[]): Section[] {
  return sections.filter(({ facts, items }) => Boolean(facts?.length) || Boolean(items?.length));
}

export function addSection({ sections }: Trace, title: string, facts: Fact[]): void {
  if (facts.length > 0) sections.push({ title, facts });
}
