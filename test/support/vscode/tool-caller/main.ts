import * as vscode from 'vscode';

async function askForOverview(): Promise<void> {
  const path = await vscode.window.showInputBox({ placeHolder: 'The file to ask about', ignoreFocusOut: true });
  const answer = await vscode.lm
    .invokeTool('agentTrace_overview', { input: { path }, toolInvocationToken: undefined })
    .then(
      () => 'The tool answered.',
      () => 'The tool did not answer.',
    );
  void vscode.window.showInformationMessage(answer);
}

export function activate(): void {
  vscode.commands.registerCommand('toolCaller.overview', askForOverview);
}
