import type { Command } from 'commander';
import { draftMapping } from '../../core';
import { inputOf } from '../input';
import { write } from '../output';
import { refusing } from '../refusals';

export function addMapping(program: Command): void {
  program
    .command('mapping <file>')
    .description('print a config that reads a home-made log as it was inferred, for you to correct')
    .action(async (file: string) => {
      const draft = inputOf(file).then((input) => draftMapping({ input }));
      await write(await draft.catch(refusing(file)));
    });
}
