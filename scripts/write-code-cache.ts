// Runs the built CLI on its arguments, and keeps the code that V8 compiled on the way. `build.mjs` calls it.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { cachePath, runBundle } from '../src/cli/code-cache';

const dist = path.resolve('dist');
const script = runBundle(dist);
process.on('exit', () => writeFileSync(cachePath(dist), script.createCachedData()));
