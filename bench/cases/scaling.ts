import { describeScaling, measureScaling, type ScalingFigures, SIZE_FACTOR } from '../scaling';
import { type Row, times } from '../table';

/** Halfway, by ratio, between linear and quadratic growth. */
const MAX_GROWTH = Math.sqrt(SIZE_FACTOR);

export async function* scaling(): AsyncIterable<Row> {
  const figures = await measureScaling();
  for (const each of figures) console.error(describeScaling(each));
  const worst = (ratioOf: (each: ScalingFigures) => number): number => Math.max(...figures.map(ratioOf));
  const [time, heap] = [worst(({ totalMs }) => totalMs.ratio), worst(({ heapMiB }) => heapMiB.ratio)];
  yield {
    name: `Cost of an item in a trace ${SIZE_FACTOR} times as large, worst of ${figures.length} extreme shapes`,
    measured: `${times(time)} the CPU time; ${times(heap)} the heap`,
    target: { text: `${MAX_GROWTH}× the CPU time`, isMet: time <= MAX_GROWTH },
  };
}
