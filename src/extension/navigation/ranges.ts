import * as vscode from 'vscode';
import type { Location } from '../../core';
import type { SourcePosition } from '../../core/views/params';
import { pathOf } from '../traces/uris';

export function rangeOf({ line, column, endLine, endColumn }: Location): vscode.Range {
  return new vscode.Range(line - 1, column - 1, endLine - 1, endColumn - 1);
}

export function placeIn(file: vscode.Uri, { line, character }: vscode.Position): Required<SourcePosition> {
  return { path: pathOf(file), line: line + 1, column: character + 1 };
}
