import * as vscode from 'vscode';
import type { Location } from '../../core';
import type { SourcePosition } from '../../core/views/params';

export function rangeOf({ line, column, endLine, endColumn }: Location): vscode.Range {
  return new vscode.Range(line - 1, column - 1, endLine - 1, endColumn - 1);
}

export function placeOf(position: vscode.Position): SourcePosition {
  return { line: position.line + 1, column: position.character + 1 };
}
