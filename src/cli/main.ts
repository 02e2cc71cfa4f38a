import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { oneLine } from '../core/display/text';
import { causeOf, DETAILS_JOB, RUNS_JOB, SEARCH_JOB, servePool } from '../core';
import { addCheck } from './check/command';
import { CHECK_JOB } from './check/job';
import { addCalls } from './commands/calls';
import { addDiff } from './commands/diff';
import { addExport } from './commands/export';
import { addMapping } from './commands/mapping';
import { addMcp } from './commands/mcp';
import { addOverview } from './commands/overview';
import { addProfile } from './commands/profile';
import { addRepair } from './commands/repair';
import { addSearch } from './commands/search';
import { addShow } from './commands/show';
import { addSummary } from './commands/summary';
import { addTables } from './commands/tables';
import { EXIT, warn } from './output';
import { addRuns } from './runs/command';

const COMMANDS = [
  addOverview,
  addSummary,
  addProfile,
  addCalls,
  addShow,
  addSearch,
  addCheck,
  addRepair,
  addExport,
  addDiff,
  addRuns,
  addTables,
  addMapping,
  addMcp,
];

async function main(): Promise<void> {
  const program = new Command('agent-trace')
    .description('Read and check the traces of AI agents. FILE may be "-" for standard input.')
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: (message) => warn(oneLine(message.replace(/^error: /, ''), 400)) });
  for (const add of COMMANDS) add(program);

  try {
    await program.parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) warn(causeOf(error));
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.done : EXIT.refused;
  }
}

// A reader such as `head` may close the pipe once it has enough.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') warn(`The output can't be written: ${causeOf(error)}`);
  process.exit(error.code === 'EPIPE' ? process.exitCode : EXIT.refused);
});

// A pool's thread has no arguments. Asking only then spares every other start the loading of the threads' module.
if (process.argv.length > 2 || !servePool([CHECK_JOB, RUNS_JOB, DETAILS_JOB, SEARCH_JOB])) void main();
