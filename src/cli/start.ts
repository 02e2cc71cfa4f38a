import { runBundle } from './code-cache';

runBundle(__dirname);
