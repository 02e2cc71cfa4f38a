import * as vscode from 'vscode';
import { formatBytes } from '../../core/display/units';
import { asLabel } from '../display/escape';
import { nameOf } from '../traces/uris';

/** The page crosses the host's thread in one piece. */
const LARGEST_PAGE_BYTES = 32 * 2 ** 20;
/** A webview styles these elements for the editor's theme, which the page does not follow. */
const RESET = '<style>:where(a, blockquote, code, img, kbd) { all: revert; }</style>';

/** Shows an exported page in a tab, where it can run no script and load no file. */
export async function showPage(page: vscode.Uri): Promise<void> {
  const { size } = await vscode.workspace.fs.stat(page);
  if (size > LARGEST_PAGE_BYTES) {
    throw new Error(
      `${nameOf(page)} is ${formatBytes(size)}, too large for a tab. Download it from the Explorer and open it in a browser.`,
    );
  }
  const html = new TextDecoder().decode(await vscode.workspace.fs.readFile(page)) + RESET;
  const options = { enableFindWidget: true, retainContextWhenHidden: true, localResourceRoots: [] };
  const title = asLabel(nameOf(page));
  vscode.window.createWebviewPanel('agentTrace.exportedPage', title, vscode.ViewColumn.Active, options).webview.html =
    html;
}
