import type { Command } from 'commander';
import { causeOf, draftMapping } from '../../core';
import { inputOf, refusalOf } from '../input';
import { write } from '../output';

export function addMapping(program: Command): void {
  program
    .command('mapping <file>')
    .description('print a config that reads a home-made log as it was inferred, for you to correct')
    .action(async (file: string) => {
      const draft = inputOf(file).then((input) => draftMapping({ input }));
      await write(
        await draft.catch((error: unknown) => {
          throw refusalOf(file, causeOf(error));
        }),
      );
    });
}
