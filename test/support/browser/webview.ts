import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Page } from '@playwright/test';
import { root } from '../../../scripts/lib/checkout';
import { type Bundle, emptyPage } from '../../../src/extension/inspector/page-html';
import type { Channel } from '../../../src/protocol/rpc';
import type { Theme } from '../vscode/workbench';
import { ServedComparison, ServedInspector, ServedRuns, type PageHost } from './host';
import { stylesOf } from './themes';

/** Never looked up: Playwright answers for it. */
const ORIGIN = 'https://webview.test';

/** Runs in the page. Like VS Code's, the state outlives a reload and messages travel as JSON. */
const WEBVIEW_API = `globalThis.acquireVsCodeApi = () => ({
  postMessage: (message) => void postToHost(JSON.stringify(message)),
  getState: () => JSON.parse(sessionStorage.getItem('state')) ?? undefined,
  setState: (state) => sessionStorage.setItem('state', JSON.stringify(state)),
});`;

/** A built page of the extension in plain Chromium, under its own security policy and VS Code's theme. */
export class Webview {
  /** Every message from the page, oldest first. */
  readonly sent: unknown[] = [];
  /** Uncaught errors, breaches of the security policy, and requests for anything but the bundle. */
  readonly mishaps: string[] = [];
  private host: PageHost | undefined;
  private receive: ((message: unknown) => void) | undefined;
  private bundle: Bundle = 'webview';
  private theme: Theme = 'dark';
  private delivered: Promise<unknown> = Promise.resolve();
  private readonly channel: Channel = {
    post: (message) => this.post(message),
    listen: (receive) => (this.receive = receive),
  };

  private constructor(
    readonly page: Page,
    /** Where `writeFile` writes. */
    readonly folder: string,
  ) {}

  static async on(page: Page, folder: string): Promise<Webview> {
    const webview = new Webview(page, folder);
    page.on('pageerror', (error) => webview.mishaps.push(error.stack ?? error.message));
    page.on('console', (line) => line.type() === 'error' && webview.mishaps.push(line.text()));
    await page.exposeFunction('postToHost', (json: string) => {
      webview.sent.push(JSON.parse(json));
      webview.receive?.(JSON.parse(json));
    });
    await page.addInitScript(WEBVIEW_API);
    await page.route('**', (route) => {
      const url = new URL(route.request().url());
      if (url.href === `${ORIGIN}/`) return route.fulfill({ contentType: 'text/html', body: webview.html() });
      if (url.origin === ORIGIN) return route.fulfill({ path: path.join(root, 'dist', url.pathname) });
      webview.mishaps.push(`A request for ${url.href}`);
      return route.abort();
    });
    return webview;
  }

  /** Shows a trace in the inspector, and follows the file. `file` is absolute or relative to the checkout. */
  inspect(file: string): Promise<ServedInspector> {
    return this.load('webview', () => new ServedInspector(this.channel, path.resolve(root, file)));
  }

  compare(a: string, b: string): Promise<ServedComparison> {
    return this.load(
      'comparison',
      () => new ServedComparison(this.channel, { a: path.resolve(root, a), b: path.resolve(root, b) }),
    );
  }

  /** Shows the Runs page of files and folders. `changed` is the file that it is opened to ask about. */
  showRuns(paths: string[], changed: string | Error = ''): Promise<ServedRuns> {
    const options = { cacheFolder: path.join(this.folder, 'cache'), changed };
    return this.load(
      'runs',
      () =>
        new ServedRuns(
          this.channel,
          paths.map((each) => path.resolve(root, each)),
          options,
        ),
    );
  }

  /** Loads the page anew, with the state that it saved. */
  async reload(): Promise<void> {
    await this.page.reload();
  }

  /** Before or after a page is shown. */
  async setTheme(theme: Theme): Promise<void> {
    this.theme = theme;
    await this.page.evaluate(({ variables, bodyClass }) => {
      document.documentElement.style.cssText = variables;
      document.body.className = bodyClass;
    }, stylesOf(theme));
  }

  /** Returns the file's absolute path. */
  writeFile(name: string, content: string | Uint8Array): string {
    const file = path.resolve(this.folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  }

  appendFile(name: string, content: string): void {
    appendFileSync(path.resolve(this.folder, name), content);
  }

  dispose(): void {
    this.host?.dispose();
  }

  private post(message: unknown): void {
    const json = JSON.stringify(message);
    // As in VS Code, a message to a page that is going away is lost.
    this.delivered = this.delivered
      .then(() => this.page.evaluate((text) => window.postMessage(JSON.parse(text)), json))
      .catch(() => undefined);
  }

  private async load<Host extends PageHost>(bundle: Bundle, serve: () => Host): Promise<Host> {
    if (this.host) {
      this.dispose();
      await this.page.evaluate(() => sessionStorage.clear());
      await this.page.goto('about:blank');
    }
    this.bundle = bundle;
    const host = (this.host = serve());
    await this.page.goto(ORIGIN);
    return host;
  }

  private html(): string {
    const { variables, bodyClass, defaults } = stylesOf(this.theme);
    // A webview is transparent, over the editor's background.
    const styles = `<style>${defaults} html { background: var(--vscode-editor-background) }</style>`;
    return emptyPage(this.bundle, ORIGIN, (name) => `${ORIGIN}/${name}`)
      .replace('<html', `<html style="${variables.replaceAll('"', '&quot;')}"`)
      .replace('<head>', `<head>${styles}`)
      .replace('<body', `<body role="document" class="${bodyClass}"`);
  }
}
