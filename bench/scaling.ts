// Shows that time and memory grow linearly: each extreme trace at a quarter of its size and at all of it.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { TranscriptText } from '../src/core/views/transcript/lines';
import { eachEvent } from '../src/core/model/placement';
import { runQuery } from '../src/core/views';
import { callEntry } from '../src/core/views/calls';
import { Inspection } from '../src/core/views/inspection';
import { Checker } from '../src/core/rules/checker';
import { loadTrace } from '../src/core/session/loader';
import { answerTo, questionsAbout } from '../test/support/questions';
import { type Extreme, EXTREMES } from './extremes';

export interface Growth {
  small: number;
  large: number;
  /** Per unit of size, large over small: 1 is linear, and `SIZE_FACTOR` quadratic. */
  ratio: number;
}

export interface ScalingFigures {
  name: string;
  size: number;
  /** CPU milliseconds of `load`, `check`, `calls`, `show` and each query. */
  stages: Record<string, Growth>;
  totalMs: Growth;
  /** The heap that the index and the queries' caches keep. */
  heapMiB: Growth;
}

export const SIZE_FACTOR = 4;
/** The ratio of a shorter stage is mostly noise. */
const MIN_TELLING_MS = 300;

function heapMiB(): number {
  setFlagsFromString('--expose-gc');
  (runInNewContext('gc') as () => void)();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

async function measure(bytes: Buffer): Promise<{ stages: Map<string, number>; heapMiB: number }> {
  const stages = new Map<string, number>();
  const timed = async <T>(stage: string, work: () => T | Promise<T>): Promise<T> => {
    const before = process.cpuUsage();
    const result = await work();
    const { user, system } = process.cpuUsage(before);
    stages.set(stage, (stages.get(stage) ?? 0) + (user + system) / 1000);
    return result;
  };

  const heapBefore = heapMiB();
  const trace = await timed('load', () => loadTrace({ path: 'trace', bytes }));
  const inspection = new Inspection(trace, await timed('check', () => new Checker(trace).run({ growing: false })));
  const events = [...eachEvent(trace)];
  await timed('calls', () => events.forEach((event) => event.kind === 'call' && callEntry(trace, event)));
  await timed('show', () => {
    const lines = new TranscriptText(trace, { showsAll: true }).whole()[Symbol.iterator]();
    while (!lines.next().done);
  });
  const asked = [0, 2, events.length >> 1, events.length - 1].flatMap((index) => events[index] ?? []);
  const parents = events.filter((event) => 'children' in event && event.children?.length).map(({ id }) => id);
  for (const question of questionsAbout(asked, parents)) await timed(question[0], () => answerTo(inspection, question));
  const kept = heapMiB() - heapBefore;
  // Used after the collection, so that it is still alive in it.
  await runQuery(inspection, 'header', {});
  return { stages, heapMiB: kept };
}

function growth(small: number, large: number): Growth {
  return { small, large, ratio: large / small / SIZE_FACTOR };
}

/** `scale` shrinks every trace, for a quicker run. */
export async function measureScaling(
  extremes: readonly Extreme[] = Object.values(EXTREMES),
  scale = 1,
): Promise<ScalingFigures[]> {
  const figures: ScalingFigures[] = [];
  for (const extreme of extremes) {
    const size = Math.round(extreme.size * scale);
    const measureAt = (part: number) => measure(Buffer.from(extreme.write(Math.round(size / part))));
    // Warms the compiler up, which would else flatter the ratios.
    await measureAt(SIZE_FACTOR * 8);
    const small = await measureAt(SIZE_FACTOR);
    const large = await measureAt(1);
    const total = (stages: Map<string, number>): number => [...stages.values()].reduce((sum, ms) => sum + ms);
    figures.push({
      name: extreme.name,
      size,
      stages: Object.fromEntries(
        [...large.stages].map(([stage, ms]) => [stage, growth(small.stages.get(stage) ?? NaN, ms)]),
      ),
      totalMs: growth(total(small.stages), total(large.stages)),
      heapMiB: growth(small.heapMiB, large.heapMiB),
    });
  }
  return figures;
}

export function describeScaling({ name, size, stages, totalMs, heapMiB: heap }: ScalingFigures): string {
  const show = ({ large, ratio }: Growth, unit: string): string => `${Math.round(large)} ${unit} ×${ratio.toFixed(2)}`;
  const telling = Object.entries(stages).filter(([, { large }]) => large >= MIN_TELLING_MS);
  const details = telling.map(([stage, each]) => `${stage} ${show(each, 'ms')}`).join(', ');
  return `${size.toLocaleString('en')} ${name}: ${show(totalMs, 'ms')}, ${show(heap, 'MiB')}${details && ` (${details})`}`;
}
