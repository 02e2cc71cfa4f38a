import { type Command, Option } from 'commander';
import { makeTableFolders, TABLE_FORMS, type TableForm, writeTables } from '../../core';
import { oneLine } from '../../core/display/text';
import { plural } from '../../core/display/units';
import { printLines, warn } from '../output';
import { select, selectionCommand, type SelectionFlags, settingsOf } from '../runs/selection';
import { onAllCores } from '../threads';

async function tables(paths: string[], flags: SelectionFlags & { output: string; to: TableForm }): Promise<void> {
  // Before the long part, so that a folder that can't be made is told at once.
  makeTableFolders(flags.output);
  const { current } = await select(paths, flags);
  if (current.rows.length === 0) return warn('There are no runs, so no table is written.');
  const target = { folder: flags.output, form: flags.to };
  const parts = await onAllCores(flags, (options) => writeTables(current, target, settingsOf(flags), options));
  await printLines(parts.map(({ path, rows }) => `${oneLine(path, Infinity)}: ${plural(rows, 'row')}`));
}

export function addTables(program: Command): void {
  selectionCommand(program, 'tables <paths...>', 'write runs, rounds, calls and findings as tables for a SQL engine')
    .requiredOption('-o, --output <folder>', 'the dataset to add to')
    .addOption(new Option('--to <form>', 'the form of its files').choices(TABLE_FORMS).default('parquet'))
    .action(tables);
}
