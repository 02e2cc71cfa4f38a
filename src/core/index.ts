// The way into the core. Importing it brings in every reader and rule, so the extension host takes only types from it.

// Find traces.
export { tracesIn } from './session/folder';
export { type Glance, glance } from './session/recognise';

// Read one as it stands, or keep it open and follow its files.
export { checkTrace, type LoadedTrace, type ReadOptions, readTrace } from './session/read-trace';
export { type OpenOptions, OpenTrace } from './session/open-trace';
export { type Input, readText } from './source/storage';
export { causeOf, Refusal } from './source/refusal';
export { type ConfigOptions, parseConfig, readConfig } from './config/read';

// Ask about it, compare it, export it.
export type { Trace } from './model/trace';
export type { Inspection } from './views/inspection';
export { isQueryName, type QueryName, runQuery } from './views';
export { Comparison } from './compare/comparison';
export { OpenComparison } from './compare/open-comparison';
export { Exporter, type ExportOptions } from './export/exporter';
