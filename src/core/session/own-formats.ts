// Files in none of the known formats: the mapping that the config declares for one, or else one that is inferred.
import { withMapping } from '../config/formats';
import { findConfig } from '../config/discovery';
import { type ConfigOptions, parseConfig, TraceConfig } from '../config/read';
import { inferMapping, type Inferred } from '../formats/mapped/infer';
import type { Mapping } from '../formats/mapped/mapping';
import type { SourceFile } from '../source/file';
import { readHead, sampleOf } from '../source/head';
import { findLayout, type Layout } from '../source/layout';
import { Refusal } from '../source/refusal';
import { type Input, withFile } from '../source/storage';

export interface MappingOptions extends ConfigOptions {
  /** Configs as an editor has them, so that a trace follows its mapping while that is typed. */
  unsavedConfigs?: Required<Input>[];
}

const SAMPLE_BYTES = 2 * 2 ** 20;
/** The files of a folder share one. */
export const lastConfig = new TraceConfig();

export function mappingFor(tracePath: string, options: MappingOptions = {}): Mapping | undefined {
  const path = options.configPath ?? findConfig(tracePath, options.workspaceRoot);
  if (path === null && !options.configText) return undefined;
  const unsaved = options.unsavedConfigs?.find((config) => config.path === path);
  // Text that is being typed is often no JSON for a moment. It then has no list of formats.
  const formats =
    (unsaved && parseConfig(unsaved.path, Buffer.from(unsaved.bytes)).formats) ??
    lastConfig.current(tracePath, { ...options, configPath: path ?? undefined })?.formats;
  return formats?.find((format) => format.covers(tracePath))?.mapping;
}

export function inferFrom(file: SourceFile, layout: Layout, limit: number): Inferred {
  return inferMapping(sampleOf(file, layout, readHead(file, layout, limit), Math.min(limit, SAMPLE_BYTES)));
}

/** The text of a config, with a mapping added that reads the file as it was inferred. */
export function draftMapping({ input, configText = '' }: { input: Input; configText?: string }): string {
  const { mapping } = withFile(input, Infinity, (file) => {
    const layout = findLayout(file.bytes, Infinity);
    if (!layout) throw new Refusal('A mapping reads JSON or JSON Lines, and this file is neither.');
    return inferFrom(file, layout, Infinity);
  });
  return withMapping(configText, input.path, mapping);
}
