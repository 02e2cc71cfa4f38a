import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';
import type { Channel } from '../../protocol/rpc';

type Bundle = 'webview' | 'comparison';

/** The empty page. No trace text is ever part of it: the script asks for that. */
function emptyPage(webview: vscode.Webview, dist: vscode.Uri, bundle: Bundle): string {
  const nonce = randomBytes(18).toString('base64url');
  const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  // The toolkit adds one style element, and finds the nonce for it in the `csp-nonce` tag.
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource} 'nonce-${nonce}'`,
    `font-src ${webview.cspSource}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${policy}" />
    <meta property="csp-nonce" content="${nonce}" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>Agent Trace Inspector</title>
    <link rel="stylesheet" href="${asset(`${bundle}.css`)}" />
  </head>
  <body>
    <div id="root"></div>
    <script nonce="${nonce}" src="${asset(`${bundle}.js`)}"></script>
  </body>
</html>`;
}

/** Loads a page into the panel, and gives the host's end of their channel. */
export function loadPage({ webview }: vscode.WebviewPanel, extensionUri: vscode.Uri, bundle: Bundle): Channel {
  const dist = vscode.Uri.joinPath(extensionUri, 'dist');
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
  webview.html = emptyPage(webview, dist, bundle);
  return {
    post: (message) => void webview.postMessage(message),
    // The listener goes with the webview.
    listen: (receive) => void webview.onDidReceiveMessage(receive),
  };
}
