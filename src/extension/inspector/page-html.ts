import { randomBytes } from 'node:crypto';

export type Bundle = 'webview' | 'comparison' | 'runs';

/** The empty page. No trace text is ever part of it: the script asks for that. */
export function emptyPage(bundle: Bundle, cspSource: string, asset: (name: string) => string): string {
  const nonce = randomBytes(18).toString('base64url');
  // The toolkit adds one style element, and finds the nonce for it in the `csp-nonce` tag.
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${cspSource} 'nonce-${nonce}'`,
    `font-src ${cspSource}`,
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
