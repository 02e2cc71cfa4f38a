import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { quote } from '../../core/display/text';
import {
  type CopyRequest,
  copyText,
  draftMapping,
  type EventId,
  expectPage,
  glance,
  type Input,
  type Inspection,
  isQueryName,
  loadPriceList,
  type OpenOptions,
  OpenTrace,
  quickFix,
  readText,
  type Shown,
  Toolbox,
  type ToolboxOptions,
  type ToolCall,
  type TraceState,
} from '../../core';
import type { CallContext } from '../../protocol/rpc';
import { acrossRunsJobs } from './across-runs';
import { checkFile, configMistakes, findTraces } from './checks';
import { exportTrace } from './exporting';
import { proposeRepair, type RepairRequest, writeRepair } from './repairing';

export type Jobs = ReturnType<typeof createJobs>;

export interface WorkerHost {
  state(state: TraceState): void;
}

interface ToolOrder {
  call: ToolCall;
  options: Omit<ToolboxOptions, 'open'>;
  selected?: EventId | null;
}

/** In the order of reading, and then the linked files that were found but can't be read as they stand. */
function pathsOf({ trace }: Inspection): string[] {
  return [...new Set([...trace.files, ...trace.links].flatMap(({ path }) => path ?? []))];
}

/** The first rows of a larger file are shown while it is still read. */
const LONG_READING_BYTES = 16 * 2 ** 20;

/** The first rows need the price list, which can load while their page starts. Their query tells of a failure. */
function preparePrices(): void {
  nextTurn()
    .then(loadPriceList)
    .catch(() => undefined);
}

/** Everything that a worker can do. It holds at most one open trace. */
// eslint-disable-next-line @typescript-eslint/explicit-module-boundary-types -- the protocol derives from this type
export function createJobs(onChange: (state: TraceState) => void) {
  let trace: OpenTrace | undefined;

  function opened(): OpenTrace {
    if (!trace) throw new Error('The trace is not open.');
    return trace;
  }

  function tell(state: TraceState): void {
    onChange(state);
    if (state.loading && state.loading.totalBytes > LONG_READING_BYTES) preparePrices();
  }

  return {
    /** Opens the trace, or reads it again with other input or options. */
    read: async ({ input, options }: { input: Input; options: OpenOptions }): Promise<TraceState> => {
      const reading = { input, options: { ...options, ahead: join(__dirname, 'ahead.js') } };
      if (trace) await trace.reload(reading);
      else {
        await (trace = new OpenTrace(reading.input, reading.options, tell)).load();
        preparePrices();
      }
      return trace.state;
    },
    expectPage: (_: null) => expectPage(),
    refresh: (unsavedConfigs: OpenOptions['unsavedConfigs']) => opened().refresh(unsavedConfigs),
    setPrices: ({ prices }: Pick<OpenOptions, 'prices'>) => opened().setPrices(prices),
    query: ({ name, params }: { name: string; params: unknown }, { signal }: CallContext): Promise<unknown> => {
      if (!isQueryName(name)) throw new Error(`There is no query ${quote(name)}.`);
      return opened().query(name, params, signal);
    },
    copyText: (request: CopyRequest) => opened().inspect((inspection) => copyText(inspection, request)),
    callTool: async (order: ToolOrder, { signal }: CallContext): Promise<string> => {
      const toolbox = new Toolbox({ ...order.options, open: trace && { trace, selected: order.selected ?? null } });
      return toolbox.call(order.call, signal).finally(() => toolbox.close());
    },
    paths: (_: null) => opened().inspect(pathsOf),
    glance: (input: Input) => glance(input),
    draftMapping,
    unpack: ({ input, limit }: { input: Input; limit: number }) => readText(input, limit),
    findTraces,
    checkFile,
    configMistakes,
    exportTrace,
    proposeRepair,
    writeRepair,
    quickFix: ({ input, shown, options }: RepairRequest & { shown: Shown }) => quickFix(input, shown, options),
    ...acrossRunsJobs(),
  };
}
