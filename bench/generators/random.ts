const HEX = '0123456789abcdef';
const ALPHANUMERIC = 'ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz123456789';

/** Sizes at the quantiles 0, 0.1, 0.5, 0.9, 0.99 and 1. */
export type Spread = readonly [number, number, number, number, number, number];
const QUANTILES = [0, 0.1, 0.5, 0.9, 0.99, 1];

/** The same seed gives the same file on every machine. */
export class Random {
  constructor(private state: number) {}

  /** From 0 up to 1, by a 32-bit xorshift. */
  next(): number {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return (this.state >>> 0) / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  between(low: number, high: number): number {
    return low + Math.floor(this.next() * (high - low + 1));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)] as T;
  }

  size(spread: Spread): number {
    const quantile = this.next();
    const step = QUANTILES.findLastIndex((each) => each <= quantile);
    const [from = 0, to = 1] = QUANTILES.slice(step);
    const [low = 1, high = 1] = spread.slice(step);
    return Math.round(low * (high / low) ** ((quantile - from) / (to - from)));
  }

  token(length: number, alphabet = ALPHANUMERIC): string {
    let token = '';
    while (token.length < length) token += alphabet.charAt(this.between(0, alphabet.length - 1));
    return token;
  }

  uuid(): string {
    const hex = this.token(32, HEX);
    return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
  }
}
