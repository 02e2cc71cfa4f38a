/** Dollars per million tokens, and per thousand searches. */
export interface OwnPrice {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  cacheWrite1h?: number;
  webSearch?: number;
}

/** What the user says that models cost. */
export interface OwnPrices {
  /** The first that has a price for a model counts. Its keys are names, or the start of names and a star. */
  tables: { origin: string; prices: ReadonlyMap<string, OwnPrice> }[];
  /** What is wrong with the setting, a sentence each. Those of a config are findings. */
  mistakes: string[];
}
