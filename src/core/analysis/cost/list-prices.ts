// Finds a model in the bundled price list. A wrong price is worse than none, so a doubtful name gets none.
import type { ModelPrice, PriceCalculation } from '@pydantic/genai-prices';
import { LRUCache } from 'lru-cache';
import type * as PriceData from './price-data';
import { type Rates, ratesOf, type Tariff } from './tariff';

export interface ListPrice {
  tariff: Tariff;
  contextWindow: number | null;
}

/** These pass a request on, and say nothing of who bills it. */
const PROXY = /^(?:litellm_proxy|litellm|models)\//;
/** Claude Code's mark for the long context window. */
const LONG_WINDOW = /\[1m\]$/;
const BEDROCK_ID = /^(?:[a-z-]+\.)?(?:anthropic|amazon|meta|mistral|cohere|deepseek|openai|qwen)\.[a-z]/;
/** Ollama's tags, files of weights, and open models that their maker doesn't serve under that name. */
const SELF_HOSTED = /^(?!ft:).*:|gguf|mlx|distill|^gpt-oss|^gemma/;
const FAST_MODE = /-fast$/;

let data: typeof PriceData | undefined;

export function loadPriceList(): typeof PriceData {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded on first use, by callers that can't wait
  return (data ??= require('@pydantic/genai-prices') as typeof PriceData);
}

function lookUp(name: string, timestamp: Date, providerId?: string): PriceCalculation | null {
  const found = loadPriceList().calcPrice({}, name, { providerId, timestamp });
  // The list matches many names by their start, but a fast mode costs several times as much.
  return found && FAST_MODE.test(name) && !found.model.id.includes('fast') ? null : found;
}

function entryOf(name: string, date: Date): PriceCalculation | null {
  if (BEDROCK_ID.test(name)) return lookUp(name, date, 'aws');
  const [prefix = '', ...path] = name.split('/');
  if (path.length === 0) return SELF_HOSTED.test(name) ? null : lookUp(name, date);

  const rest = path.join('/');
  if (prefix === 'bedrock') return lookUp(rest, date, 'aws');
  // "maker/model" is OpenRouter's spelling, but also that of weights which run anywhere: only a model on sale counts.
  const isOnSale = path.length === 1 && entryOf(rest.replace(FAST_MODE, ''), date) !== null;
  const isOpenWeights = prefix === 'openai' && SELF_HOSTED.test(rest);
  return (isOnSale ? lookUp(name, date, 'openrouter') : null) ?? (isOpenWeights ? null : lookUp(rest, date, prefix));
}

function ratesIn(prices: ModelPrice, promptTokens: number): Rates {
  const at = (key: string): number | undefined => {
    const price = prices[key];
    if (typeof price !== 'object') return price;
    return price.tiers.findLast(({ start }) => promptTokens > start)?.price ?? price.base;
  };
  return ratesOf({
    input: at('input_mtok') ?? 0,
    output: at('output_mtok') ?? 0,
    cacheRead: at('cache_read_mtok'),
    cacheWrite: at('cache_write_mtok'),
    cacheWrite1h: at('cache_write_1h_mtok'),
    webSearch: at('web_searches_kcount'),
  });
}

function tariffOf({ provider, model_price: prices }: PriceCalculation): Tariff {
  const starts = Object.values(prices).flatMap((price) => (typeof price === 'object' ? price.tiers : []));
  const tiers = starts.map(({ start }) => ({ start, rates: ratesIn(prices, start + 1) }));
  tiers.sort((a, b) => b.start - a.start);
  const base = ratesIn(prices, 0);
  return {
    source: provider.name,
    isOwn: false,
    ratesAt: (promptTokens) => tiers.find(({ start }) => promptTokens > start)?.rates ?? base,
  };
}

/** The name by which rounds know a model that a total names. */
export function plainName(model: string): string {
  return model.replace(LONG_WINDOW, '');
}

function findPrice(model: string, date: Date): ListPrice | null {
  const entry = entryOf(plainName(model).toLowerCase().replace(PROXY, ''), date);
  // An entry without a price for input is not known to be free.
  if (!entry?.model_price.input_mtok) return null;
  const contextWindow = LONG_WINDOW.test(model) ? 1_000_000 : (entry.model.context_window ?? null);
  return { tariff: tariffOf(entry), contextWindow };
}

/** A growing trace is priced anew for each record, and the library searches its whole list. */
const known = new LRUCache<string, { price: ListPrice | null }>({ max: 1000 });

export function listPriceOf(model: string, date: Date): ListPrice | null {
  const key = `${date.getTime()} ${model}`;
  const found = known.get(key) ?? { price: findPrice(model, date) };
  known.set(key, found);
  return found.price;
}
