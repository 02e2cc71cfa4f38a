import * as vscode from 'vscode';
import type { Channel } from '../../protocol/rpc';
import { type Bundle, emptyPage } from './page-html';

/** Loads a page into the panel, and gives the host's end of their channel. */
export function loadPage({ webview }: vscode.WebviewPanel, extensionUri: vscode.Uri, bundle: Bundle): Channel {
  const dist = vscode.Uri.joinPath(extensionUri, 'dist');
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
  const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  webview.html = emptyPage(bundle, webview.cspSource, asset);
  return {
    post: (message) => void webview.postMessage(message),
    // The listener goes with the webview.
    listen: (receive) => void webview.onDidReceiveMessage(receive),
  };
}
