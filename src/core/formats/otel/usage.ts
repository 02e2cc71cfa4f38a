import type { Builder } from '../../model/builder';
import { addKnown, type UsageInput } from '../../model/usage';
import { USAGE_FIELDS } from '../../model/values';
import { tokens, validate } from '../shared/validate';
import type { Attributed } from './attributes';
import { COST_PARTS, USAGE_NAMES } from './conventions';

/** Some exporters write every attribute as text. */
function asNumber(value: unknown): unknown {
  return typeof value === 'string' && /^\d{1,15}(?:\.\d+)?$/.test(value) ? Number(value) : value;
}

export function usageIn(builder: Builder, span: Attributed): UsageInput {
  const figure = (names: readonly string[]): number | null => {
    const node = span.get(names);
    return (node && validate(builder, node.via(asNumber), tokens, 'usage figure')) ?? null;
  };
  const usage: UsageInput = {};
  for (const field of USAGE_FIELDS) usage[field] = figure(USAGE_NAMES[field]);
  usage.costUsd ??= COST_PARTS.map((name) => figure([name])).reduce(addKnown, null);
  return usage;
}
