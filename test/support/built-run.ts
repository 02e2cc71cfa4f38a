// Runs that are built straight into the model, for tests of arithmetic that holds for every format.
import { ownPricesOf } from '../../src/core/config/prices';
import { Literal } from '../../src/core/model/body';
import { Builder } from '../../src/core/model/builder';
import type { Call, Entry, Round } from '../../src/core/model/events';
import { Trace } from '../../src/core/model/trace';
import type { UsageInput } from '../../src/core/model/usage';
import type { CacheAccounting, CallStatus } from '../../src/core/model/values';
import { Inspection } from '../../src/core/views/inspection';
import { MemoryBytes } from '../../src/core/source/bytes';
import { SourceFile } from '../../src/core/source/file';

const REF = new SourceFile('test', new MemoryBytes(Buffer.from('{}'))).refTo(0, 2);

/** Times are in milliseconds, and null is not recorded. */
export class Agent {
  constructor(readonly builder: Builder) {}

  prompt(at: number): Entry {
    this.builder.clock.now = at;
    return this.builder.user(REF, new Literal('Go on.'));
  }

  round(at: number | null, durationMs: number | null): Round {
    const round = this.builder.round(REF);
    this.builder.clock.time(round, { at, durationMs, basis: 'measured' });
    return round;
  }

  spend(usage: UsageInput, model: string | null = 'large'): Round {
    const round = this.builder.round(REF, { model });
    this.builder.setUsage(round, usage);
    return round;
  }

  call(
    at: number | null,
    durationMs: number | null,
    more: { name?: string; status?: CallStatus; output?: string } = {},
  ): Call {
    const { name = 'Bash', status = 'ok', output } = more;
    this.builder.clock.now = at;
    const call = this.builder.call(REF, { id: null, name });
    return this.builder.finish(call, REF, { status, durationMs, output: new Literal(output) });
  }

  compaction(): Entry {
    return this.builder.marker(REF, 'compaction', 'Context compacted');
  }

  subAgent(call: Call, name = 'helper'): Agent {
    return new Agent(this.builder.subAgent(call, name));
  }
}

export function builtRun(
  fill: (main: Agent) => void,
  cacheAccounting: CacheAccounting = 'separate',
  prices?: unknown,
): Inspection {
  const trace = new Trace('test', 'test', { cacheAccounting });
  trace.ownPrices = ownPricesOf(undefined, prices);
  fill(new Agent(new Builder(trace)));
  return new Inspection(trace, { findings: [], judgements: [] });
}
