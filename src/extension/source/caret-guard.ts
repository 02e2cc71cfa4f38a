import type * as vscode from 'vscode';

/** Tells the caret moves that this extension makes from the user's, which VS Code reports alike. */
export class CaretGuard {
  private expected: vscode.Range | undefined;

  expect(range: vscode.Range): vscode.Range {
    return (this.expected = range);
  }

  isEcho(selection: vscode.Selection): boolean {
    if (this.expected?.isEqual(selection)) return true;
    this.expected = undefined;
    return false;
  }
}
