// GitHub Actions' workflow commands, which become annotations.
import type { FileReport } from '../../core';
import { inert } from '../../core/display/text';
import { repositoryPath } from './paths';
import { closingLine } from './text';

const COMMANDS = { error: 'error', warning: 'warning', info: 'notice' };

function escapeData(text: string): string {
  return inert(text).replace(/[%\n]/g, encodeURIComponent);
}

function escapeProperty(value: string): string {
  return escapeData(value).replace(/[:,]/g, encodeURIComponent);
}

export function* githubLines(files: readonly FileReport[]): Iterable<string> {
  for (const { path, findings } of files) {
    for (const { rule, severity, message, line, column, endLine, endColumn } of findings) {
      // The runner takes columns only for a range on one line.
      const columns = endLine === line ? { col: column, endColumn } : {};
      const properties = Object.entries({ file: repositoryPath(path) ?? path, line, endLine, ...columns, title: rule });
      const list = properties.map(([name, value]) => `${name}=${escapeProperty(String(value))}`).join(',');
      yield `::${COMMANDS[severity]} ${list}::${escapeData(message)}`;
    }
  }
  yield closingLine(files);
}
