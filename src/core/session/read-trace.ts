// Reading a trace once, as it stands. `OpenTrace` is for one that stays open while its files change.
import { ownPricesOf } from '../config/prices';
import type { ConfigOptions } from '../config/read';
import { Checker } from '../rules/checker';
import type { Input } from '../source/storage';
import { Inspection } from '../views/inspection';
import { Loader, type LoadOptions } from './loader';
import { lastConfig } from './own-formats';
import { runInSlices } from '../slices';

export interface ReadOptions extends LoadOptions {
  signal?: AbortSignal;
  /** Called every few milliseconds. The reading waits for it. */
  onProgress?: (progress: Loader['progress']) => void | Promise<void>;
}

/** Texts are read from the files on demand, which opens them: call `release` when done with them. */
export type LoadedTrace = Pick<Loader, 'trace' | 'release' | 'isRewritten'>;

export async function runLoader(loader: Loader, { signal, onProgress }: ReadOptions): Promise<void> {
  const ahead = loader.startAhead();
  try {
    await runInSlices(loader.read(ahead), signal, onProgress && (() => onProgress(loader.progress)));
  } finally {
    ahead?.stop();
    loader.release();
  }
}

export function pricedLoader(input: Input, options: ReadOptions): Loader {
  const loader = new Loader(input, options);
  loader.trace.ownPrices = ownPricesOf(lastConfig.current(input.path, options)?.prices, options.prices);
  return loader;
}

/** Rejects with a `Refusal`, or the system's error, for a file that can't be read as a trace. */
export async function readTrace(input: Input, options: ReadOptions = {}): Promise<LoadedTrace> {
  const loader = pricedLoader(input, options);
  await runLoader(loader, options);
  return loader;
}

/** Runs the rules, with the config that applies to the trace's file. */
export async function checkTrace(
  loaded: Pick<LoadedTrace, 'trace' | 'release'>,
  options: ConfigOptions & Pick<ReadOptions, 'signal'> = {},
): Promise<Inspection> {
  try {
    const config = lastConfig.current(loaded.trace.files[0]?.path ?? '', options);
    const checker = new Checker(loaded.trace, { config });
    await runInSlices(checker.prepare(), options.signal);
    return new Inspection(loaded.trace, checker.run({ growing: false }));
  } finally {
    loaded.release();
  }
}
