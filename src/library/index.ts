// The npm package's exports: the CLI's JSON, for programs.
import * as core from '../core';
import type * as api from './api';

/** A typo in a test's config must not let the test pass. */
function readingOf({ config, linked, signal }: api.Options): core.ReadOptions {
  const configPath = typeof config === 'string' ? config : undefined;
  const configText = typeof config === 'object' ? JSON.stringify(config) : undefined;
  const options = { configPath, configText, workspaceRoot: process.cwd(), linked, signal };
  const [mistake] = (config !== undefined && new core.TraceConfig().current('', options)?.mistakes) || [];
  if (mistake) throw new core.Refusal(`The config has a mistake: ${mistake.message}`);
  return options;
}

export const openTrace: typeof api.openTrace = async (path, options = {}) => {
  const reading = { ...readingOf(options), traceId: options.trace };
  let loaded: core.LoadedTrace | undefined = await core.readTrace({ path }, reading).catch((error: unknown) => {
    throw options.signal?.aborted ? error : new core.Refusal(`${path}: ${core.causeOf(error)}`);
  });
  let inspection: core.Inspection | undefined = await core.checkTrace(loaded, reading);

  async function ask<T>(question: (inspection: core.Inspection) => T | Promise<T>): Promise<T> {
    const open = loaded;
    if (!open || !inspection) throw new Error('The trace is closed.');
    try {
      if (open.isRewritten()) throw new core.Refusal(`${path} has been rewritten since it was opened.`);
      // A copy, which is just what the CLI prints and shares nothing with the index.
      return JSON.parse(JSON.stringify(await question(inspection))) as T;
    } finally {
      open.release();
    }
  }
  const check: api.Trace['check'] = () => ask((checked) => ({ files: core.reportsOf(checked, false) }));

  return {
    summary: () => ask(({ trace, pricing }) => core.summaryOf(trace, pricing)),
    calls: ({ full } = {}) => ask(({ trace }) => [...core.callEntries(trace, full)]),
    findings: async () => (await check()).files[0]?.findings ?? [],
    check,
    overview: () => ask(async (checked) => core.overviewJson(await core.overviewOf(checked))),
    profile: () => ask((checked) => core.runQuery(checked, 'profile', {})),
    close: () => (loaded = inspection = undefined),
  };
};

export const readRuns: typeof api.readRuns = async (paths, options = {}) => {
  const { signal, ...settings } = readingOf(options);
  const runs = await core.collectRuns([paths].flat(), settings, { signal });
  return JSON.parse([...core.jsonPieces(core.runsJson(runs))].join('')) as api.Runs;
};
