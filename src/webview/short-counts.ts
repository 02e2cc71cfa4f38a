const ROUNDED = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const CUT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3, roundingMode: 'trunc' });

/** For an axis: "150k", "1.5M". */
export function formatShort(count: number): string {
  return ROUNDED.format(count).replace('K', 'k');
}

/** Three digits. Cutting, not rounding, keeps a lower bound true. */
export function formatCut(count: number): string {
  return CUT.format(count);
}
