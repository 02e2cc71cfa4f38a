// Which charts a series gets. What the trace doesn't record gets none.
import { formatCost, formatCount, plural } from '../../core/display/units';
import type { CacheAccounting } from '../../core/model/values';
import type { UsageSeries } from '../../core/views/usage/types';
import { formatShort } from '../short-counts';
import { costText } from './figures';

interface Layer {
  label: string;
  fill: string;
  field:
    'inputTokens' | 'freshTokens' | `${'cacheRead' | 'cacheWrite' | 'output'}Tokens` | `${'cost' | 'estimated'}Usd`;
}

interface Plot {
  title: string;
  figure: string | null;
  /** From the bottom up. */
  layers: Layer[];
  format: (value: number) => string;
}

const CACHE_LAYERS: Layer[] = [
  { label: 'Cache read', fill: 'fill-cache-read', field: 'cacheReadTokens' },
  { label: 'Cache write', fill: 'fill-cache-write', field: 'cacheWriteTokens' },
];

export function plotsOf({ columns, total, peakContextTokens }: UsageSeries, accounting: CacheAccounting): Plot[] {
  const inAll = (count: number | null): string | null => (count === null ? null : `${plural(count, 'token')} in all`);
  const tokens = (title: string, figure: string | null, ...layers: Layer[]): Plot => ({
    title,
    figure,
    layers,
    format: formatShort,
  });
  const { inputTokens, cacheReadTokens: read, cacheWriteTokens: written } = total;
  const peak = peakContextTokens === null ? null : `${formatCount(peakContextTokens)} input tokens at its peak`;
  const inputs =
    accounting === 'unknown' && (read || written)
      ? [
          tokens('Input', inAll(inputTokens), { label: 'Input', fill: 'fill-input', field: 'inputTokens' }),
          tokens('Cache', read === null ? null : `${plural(read, 'token')} read`, ...CACHE_LAYERS),
        ]
      : [
          tokens(peak ? 'Context' : 'Input', peak, ...CACHE_LAYERS, {
            label: 'Uncached input',
            fill: 'fill-input',
            field: 'freshTokens',
          }),
        ];
  const cost = costText(total);
  const plots: Plot[] = [
    ...inputs,
    tokens('Output', inAll(total.outputTokens), { label: 'Output', fill: 'fill-output', field: 'outputTokens' }),
    {
      title:
        total.estimatedUsd === null ? 'Cost' : total.costUsd === null ? 'Estimated cost' : 'Cost, partly estimated',
      figure: cost && `${cost} in all`,
      layers: [
        { label: 'Recorded', fill: 'fill-cost', field: 'costUsd' },
        { label: 'Estimate', fill: 'fill-estimate', field: 'estimatedUsd' },
      ],
      format: (usd) => (usd >= 0.1 ? formatCost(usd) : `$${Number(usd.toPrecision(3))}`),
    },
  ];
  return plots
    .map((plot) => ({ ...plot, layers: plot.layers.filter(({ field }) => columns.some((column) => column[field])) }))
    .filter(({ layers }) => layers.length > 0);
}
