// Compiling the CLI takes longer than checking most traces, so the build keeps V8's compiled code beside the bundle.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';

/** The build wraps the bundle in this function. */
type Bundle = (require: (name: string) => unknown, folder: string) => void;

/** Loading these takes a third of the start, and most commands use none. */
const SLOW_MODULES = /^node:(?:child_process|crypto|fs\/promises|v8|worker_threads|zlib)$/;

function lazily(load: (name: string) => object): (name: string) => unknown {
  return (name) => {
    if (!SLOW_MODULES.test(name)) return load(name);
    let module: object | undefined;
    return new Proxy({}, { get: (_, key): unknown => Reflect.get((module ??= load(name)), key) });
  };
}

/** Compiled code suits only the Node that made it. Any other finds no cache, and compiles as usual. */
export function cachePath(folder: string): string {
  return join(folder, `cli-${process.version}-${process.platform}-${process.arch}.cache`);
}

export function runBundle(folder: string): Script {
  const [filename, cache] = [join(folder, 'cli-main.js'), cachePath(folder)];
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  (script.runInThisContext() as Bundle)(lazily(createRequire(filename)), folder);
  return script;
}
