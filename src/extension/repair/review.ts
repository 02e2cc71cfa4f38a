// The diff editor in which a repair is looked over. There is one at a time.
import * as vscode from 'vscode';
import { asLabel } from '../display/escape';
import { JSON_LANGUAGE, LINES_LANGUAGE, REPAIR_SCHEME } from '../names';
import { allTabs } from '../tabs';
import { nameOf } from '../traces/uris';
import type { Proposal } from '../worker/repairing';

export interface Review extends Proposal {
  uri: vscode.Uri;
}

export class Reviews implements vscode.TextDocumentContentProvider {
  current: Review | undefined;
  /** VS Code keeps a closed document for a while, so each review has addresses of its own. */
  private stamp = '';

  provideTextDocumentContent({ path, query }: vscode.Uri): string {
    const preview = query === this.stamp ? this.current?.preview : undefined;
    return (
      preview?.[path.startsWith('/original/') ? 'before' : 'after'] ?? '// Run Repair Trace again to see its changes.'
    );
  }

  async show(review: Review): Promise<void> {
    await this.close();
    [this.current, this.stamp] = [review, String(Date.now())];
    const name = nameOf(review.uri);
    const sides = ['original', 'repaired'].map((side) =>
      vscode.Uri.from({ scheme: REPAIR_SCHEME, path: `/${side}/${name}`, query: this.stamp }),
    );
    const language = review.preview.isWhole ? JSON_LANGUAGE : LINES_LANGUAGE;
    for (const side of sides)
      await vscode.languages.setTextDocumentLanguage(await vscode.workspace.openTextDocument(side), language);
    await vscode.commands.executeCommand('vscode.diff', ...sides, `Repair of ${asLabel(name, 60)}`, { preview: false });
  }

  async close(): Promise<void> {
    this.current = undefined;
    const isReview = ({ input }: vscode.Tab): boolean =>
      input instanceof vscode.TabInputTextDiff && input.modified.scheme === REPAIR_SCHEME;
    await vscode.window.tabGroups.close(allTabs().filter(isReview));
  }
}
