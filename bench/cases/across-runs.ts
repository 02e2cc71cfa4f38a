import { benchCatalog } from '../catalog';
import { benchCompare } from '../compare';
import { duration, type Row, times } from '../table';

export async function* catalog(): AsyncIterable<Row> {
  const { logs, ratio, firstPageMs, allHeadsMs } = await benchCatalog();
  yield {
    name: `First page of Traces among ${logs.toLocaleString('en')} logs, against listing all`,
    measured: `${times(ratio)} (${duration(firstPageMs)} against ${duration(allHeadsMs)})`,
    target: { text: '1 s', isMet: firstPageMs <= 1000 },
  };
}

export async function* compare(): AsyncIterable<Row> {
  const [slowest] = (await benchCompare()).sort((a, b) => b.totalMs - a.totalMs);
  if (!slowest) return;
  const { calls, scenario, ratio, totalMs, readMs } = slowest;
  yield {
    name: `Comparing two runs of ${calls.toLocaleString('en')} calls, against reading them`,
    measured: `${times(ratio)} (${duration(totalMs)} against ${duration(readMs)}) at the slowest: ${scenario}`,
  };
}
