// The options that most commands share.
import type { Command } from 'commander';
import { causeOf, type ConfigOptions, readConfig } from '../core';
import { refusalOf } from './refusals';

export interface TraceFlags {
  trace?: string;
  linked?: boolean;
  config?: string;
}

/** A command that takes `--config`. */
export function configuredCommand(program: Command, usage: string, description: string): Command {
  return program
    .command(usage)
    .description(description)
    .option('--config <file>', 'use this config instead of the nearest .agent-trace.json')
    .hook('preAction', (command) => requireOptionFile(command.opts<TraceFlags>().config, readConfig));
}

/** A command that reads traces, with the options of `TraceFlags`. */
export function traceCommand(program: Command, usage: string, description: string): Command {
  return configuredCommand(program, usage, description)
    .option('--trace <id>', 'pick one trace of a file that holds several')
    .option('--no-linked', 'leave out the files of sub-agents');
}

/** A mistake inside a config is a finding, but a file that an option names must at least be there. */
export function requireOptionFile(path: string | undefined, open: (path: string) => unknown): void {
  if (path === undefined) return;
  try {
    open(path);
  } catch (error) {
    throw refusalOf(path, causeOf(error));
  }
}

export function configOf({ config }: TraceFlags): ConfigOptions {
  return { configPath: config, workspaceRoot: process.cwd() };
}
