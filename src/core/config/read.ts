import { resolve } from 'node:path';
import type { OwnPrice } from '../model/prices';
import type { Severity } from '../model/values';
import { RULES } from '../rules';
import type { CheckConfig, Declaration, Mistake } from '../rules/declared/declarations';
import { MemoryBytes } from '../source/bytes';
import { openContent } from '../source/content';
import { syntaxDamage } from '../source/damage';
import { SourceFile } from '../source/file';
import { Node } from '../source/node';
import { parseRecord } from '../source/parse';
import { causeOf, pastLimit, Refusal } from '../source/refusal';
import { isNamed, readFile, stampOf, stat, statOrNull } from '../source/disk';
import { Scanner } from '../source/scanner';
import { CONFIG_NAME, findConfig } from './discovery';
import { type DeclaredFormat, declaredFormats } from './formats';
import { declarationsOf, missingPart, mistakenDeclaration } from './invariants';
import { mistakesIn, repeatedNames } from './mistakes';
import { pricesIn } from './prices';
import { configSchema, severitySchema } from './schema';

export interface ConfigOptions {
  /** Where to look for `.agent-trace.json` if there is none in the trace's folder or above. */
  workspaceRoot?: string;
  /** Used instead of the one that would be found. */
  configPath?: string;
  /** Likewise, as JSON text. Its globs start at the working folder. */
  configText?: string;
  /** The `agentTrace.prices` setting, as the user wrote it. */
  prices?: unknown;
}

/** One that is no JSON has no `formats`. */
export type Config = CheckConfig & {
  readonly formats?: readonly DeclaredFormat[];
  readonly prices?: ReadonlyMap<string, OwnPrice>;
};

const MAX_CONFIG_BYTES = 2 ** 20;
const UNRELATED_TO_REDACTION = new Set<unknown>(['rules', 'invariants', 'formats', 'prices']);

function unusable(mistake: Mistake): Config {
  return { severities: new Map(), invariants: [], mistakes: [mistake], redact: mistake };
}

function configOf(root: Node, path: string): Config {
  const found = mistakesIn(root, configSchema);
  const repeats = repeatedNames(root.ref());
  const mistakes: Mistake[] = [...repeats, ...found.map(({ ref, message }) => ({ ref, message }))];
  const mistaken = new Set(found.map(({ path: [setting, index] }) => setting === 'invariants' && index));
  const invariants = root
    .at('invariants')
    .items()
    .flatMap((entry, index): Declaration[] => {
      const mistake = mistaken.has(index) ? null : missingPart(entry);
      if (mistake) mistakes.push(mistake);
      return mistake || mistaken.has(index) ? [mistakenDeclaration(entry)] : declarationsOf(entry, path);
    });

  const severities = new Map<string, Severity | 'off'>();
  for (const { id } of RULES) {
    const { data } = severitySchema.safeParse(root.at('rules', id).value);
    if (data) severities.set(id, data);
  }
  const patterns = root.at('redact').items();
  const costly = repeats[0] ?? found.find(({ path: [setting] }) => !UNRELATED_TO_REDACTION.has(setting));
  const formats = declaredFormats(root.at('formats'), path);
  return {
    severities,
    invariants,
    formats,
    prices: pricesIn(root.at('prices').value),
    mistakes,
    redact: costly ?? patterns.flatMap(({ string }) => string ?? []),
  };
}

/** What is well formed is applied; the rest becomes mistakes that are placed in the file. */
export function parseConfig(path: string, content: Buffer): Config {
  const file = new SourceFile(path, openContent(new MemoryBytes(content)).bytes);
  const end = file.bytes.size;
  const start = new Scanner(file.bytes).skipSpace(0);
  if (start >= end) return { severities: new Map(), invariants: [], mistakes: [] };

  const { value, fault } = parseRecord(file.text({ start, end }));
  if (!fault) return configOf(new Node(value, file, start, end), path);
  const ref = syntaxDamage(file, { start, end }, fault).at;
  return unusable({ ref, message: `Invalid JSON: ${fault.message}, so nothing in this config is applied.` });
}

/** Throws for a file that can't be read. */
export function readConfig(path: string): Config {
  if (isNamed(path) && !statOrNull(path)) throw new Refusal('It is a link that leads to no file.');
  const stats = stat(path);
  if (!stats.isFile() && !stats.isDirectory()) throw new Refusal('This is not a regular file.');
  if (stats.size > MAX_CONFIG_BYTES) throw pastLimit('The config', MAX_CONFIG_BYTES);
  return parseConfig(path, readFile(path));
}

function readOrReport(path: string): Config {
  try {
    return readConfig(path);
  } catch (error) {
    const ref = new SourceFile(path, new MemoryBytes(Buffer.alloc(0))).refTo(0, 0);
    return unusable({ ref, message: `The config can't be read, so nothing in it is applied. ${causeOf(error)}` });
  }
}

/** The config of one trace. */
export class TraceConfig {
  private stamp: string | null = null;
  private config: Config | null = null;

  /** The same object until the file changes, or another one applies. */
  current(tracePath: string, { configPath, configText, workspaceRoot }: ConfigOptions): Config | null {
    const path = configText ? resolve(CONFIG_NAME) : (configPath ?? findConfig(tracePath, workspaceRoot));
    const stamp = path && (configText ? path + configText : (stampOf(path) ?? path));
    if (stamp !== this.stamp)
      this.config = path === null ? null : configText ? parseConfig(path, Buffer.from(configText)) : readOrReport(path);
    this.stamp = stamp;
    return this.config;
  }
}
