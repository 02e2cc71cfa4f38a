import { basename } from 'node:path';
import { oneLine } from '../display/text';
import type { Inspection } from '../views/inspection';
import { type Input, type OpenOptions, OpenTrace } from '../session/open-trace';
import { Comparison } from './comparison';
import type { Both, Side } from './types';

export interface ComparedRun {
  input: Input;
  options: OpenOptions;
}

const SIDES = ['a', 'b'] as const;

/** Two files and their comparison as it was made. It refuses to read from a file that has been rewritten since. */
export class OpenComparison {
  private readonly traces: Both<OpenTrace>;
  private made: { comparison: Comparison; generations: Both<number> } | null = null;

  constructor(private readonly runs: Both<ComparedRun>) {
    this.traces = { a: new OpenTrace(runs.a.input, runs.a.options), b: new OpenTrace(runs.b.input, runs.b.options) };
  }

  /** Rejects with a sentence on each side that can't be read. */
  async load(): Promise<Comparison> {
    const { a, b } = this.traces;
    await Promise.all([a.load(), b.load()]);
    const failures = SIDES.flatMap((side) => {
      const { failure } = this.traces[side].state;
      return failure === null ? [] : [`${this.nameOf(side)}: ${failure}`];
    });
    if (failures.length > 0) throw new Error(failures.join(' '));
    const comparison = await this.inspect((runs) => new Comparison(runs));
    this.made = { comparison, generations: { a: a.state.generation, b: b.state.generation } };
    return comparison;
  }

  /** For what needs no file. */
  get comparison(): Comparison {
    if (!this.made) throw new Error('The runs have not been compared yet.');
    return this.made.comparison;
  }

  /** For what reads bodies or places from the files. */
  read<T>(use: (comparison: Comparison) => T): Promise<T> {
    return this.inspect(() => {
      const { comparison } = this;
      const changed = SIDES.find((side) => this.traces[side].state.generation !== this.made?.generations[side]);
      if (changed) throw new Error(`${this.nameOf(changed)} has changed since it was compared. Compare again.`);
      return use(comparison);
    });
  }

  private inspect<T>(use: (runs: Both<Inspection>) => T): Promise<T> {
    return this.traces.a.inspect((a) => this.traces.b.inspect((b) => use({ a, b })));
  }

  private nameOf(side: Side): string {
    return `Run ${side.toUpperCase()} (${oneLine(basename(this.runs[side].input.path), 80)})`;
  }
}
