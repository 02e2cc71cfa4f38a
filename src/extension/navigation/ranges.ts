import * as vscode from 'vscode';
import type { Place } from '../../core/views/params';
import type { Location } from '../../core/views/types';

export function rangeOf({ line, column, endLine, endColumn }: Location): vscode.Range {
  return new vscode.Range(line - 1, column - 1, endLine - 1, endColumn - 1);
}

export function placeOf(position: vscode.Position): Place {
  return { line: position.line + 1, column: position.character + 1 };
}
