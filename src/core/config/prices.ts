// The user's prices, from the config and from the editor's setting.
import * as z from 'zod';
import { quote } from '../display/text';
import type { OwnPrice, OwnPrices } from '../model/prices';
import { isObject } from '../source/node';
import { CONFIG_NAME } from './discovery';

const SETTING = 'agentTrace.prices';

const dollars = z.number().nonnegative();
export const priceSchema = z.strictObject({
  input: dollars.describe('Input that is not cached.'),
  output: dollars.describe('Output, with reasoning.'),
  cacheRead: dollars.optional().describe('Input read from the cache. By default, the price of input.'),
  cacheWrite: dollars.optional().describe('Input written to the cache. By default, the price of input.'),
  cacheWrite1h: dollars.optional().describe('Input cached for an hour. By default, the price of a cache write.'),
  webSearch: dollars.optional().describe('A thousand searches that the provider runs.'),
});

function faultOf({ code, path }: z.core.$ZodIssue): string {
  if (path.length === 0) {
    const others = Object.keys(priceSchema.shape)
      .slice(2)
      .map((name) => quote(name));
    return `it must be an object with "input" and "output", and at most ${others.join(', ')} besides`;
  }
  return `${quote(path.join('.'))} ${code === 'too_small' ? 'must not be negative' : 'must be a number of dollars'}`;
}

/** A wrong entry costs only itself. */
export function pricesIn(table: unknown, onFault?: (model: string, fault: string) => void): Map<string, OwnPrice> {
  const prices = new Map<string, OwnPrice>();
  for (const [model, value] of Object.entries(isObject(table) ? table : {})) {
    const { data, error } = priceSchema.safeParse(value);
    if (data) prices.set(model, data);
    else if (error.issues[0]) onFault?.(model, faultOf(error.issues[0]));
  }
  return prices;
}

/** The config comes first, so that the editor and the CLI agree on a project's traces. */
export function ownPricesOf(ofConfig: ReadonlyMap<string, OwnPrice> | undefined, setting: unknown): OwnPrices {
  const mistakes: string[] = [];
  if (setting != null && !isObject(setting))
    mistakes.push(`${SETTING} must be an object with model names as its keys.`);
  const ofSetting = pricesIn(setting, (model, fault) =>
    mistakes.push(`The price of ${quote(model)} in ${SETTING} is ignored: ${fault}.`),
  );
  const tables = [
    { origin: CONFIG_NAME, prices: ofConfig ?? new Map<string, OwnPrice>() },
    { origin: SETTING, prices: ofSetting },
  ];
  return { tables, mistakes };
}
