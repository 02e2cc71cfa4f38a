import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, type FrameLocator, type Locator, type Page } from '@playwright/test';
import type { Settings } from '../../../scripts/vscode/profile';
import { START_TIMEOUT_MS, type VSCodeWindow } from './windows';

/**
 * Each theme's setting, and the class that the workbench has once the theme's own colours are loaded.
 * Later versions of VS Code drop "Default" from some names, and still accept it.
 */
export const THEMES = {
  dark: { name: 'Default Dark Modern', cssClass: /dark_modern/ },
  light: { name: 'Default Light Modern', cssClass: /light_modern/ },
  'high-contrast': { name: 'Default High Contrast', cssClass: /hc_black/ },
  'high-contrast-light': { name: 'Default High Contrast Light', cssClass: /hc_light/ },
};
export type Theme = keyof typeof THEMES;
export const THEME_NAMES = Object.keys(THEMES) as Theme[];

const ACTION_TIMEOUT_MS = 60_000;

/** A VS Code window, driven as a user drives it. */
export class Workbench {
  readonly page: Page;
  private changedSettings: Settings = {};
  private settingsWrites = 0;

  constructor(
    private readonly window: VSCodeWindow,
    readonly folder: string,
    /** The scratch `HOME` that the extension sees. */
    readonly home: string,
    private readonly overrideSettings: (changed: Settings) => void,
  ) {
    this.page = window.page;
    this.page.setDefaultTimeout(ACTION_TIMEOUT_MS);
  }

  /** The content of the visible inspector. With several side by side, `index` counts in the order they were opened. */
  inspector(index = 0): FrameLocator {
    const webviews = this.page.locator('iframe.webview[src*="extensionId=agent-trace."]:visible');
    return webviews.nth(index).contentFrame().frameLocator('#active-frame');
  }

  get activeTab(): Locator {
    return this.page.locator('.editor-group-container.active .tab.active');
  }

  /** Opens a file by Quick Open. `file` is absolute or relative to the workspace. */
  async openFile(file: string): Promise<void> {
    const name = path.basename(file);
    // An absolute path needs no file search, so a file written a moment ago is found too.
    await this.quickPick(path.resolve(this.folder, file), name);
    await this.activeTab.filter({ hasText: name }).waitFor();
  }

  /** Runs a command by its whole title in the palette, such as `View: Close All Editors`. */
  async runCommand(title: string): Promise<void> {
    await this.quickPick(`>${title}`, title);
  }

  async closeAllEditors(): Promise<void> {
    const tabs = this.page.locator('.editor-group-container .tab');
    if ((await tabs.count()) === 0) return;
    const hasUnsaved = (await tabs.and(this.page.locator('.dirty')).count()) > 0;
    await this.runCommand('View: Close All Editors');
    if (hasUnsaved) await this.page.getByRole('button', { name: "Don't Save" }).click();
    await expect(tabs).toHaveCount(0, { timeout: ACTION_TIMEOUT_MS });
  }

  /** Changes settings, and returns once VS Code has read them. */
  async setSettings(settings: Settings): Promise<void> {
    await this.applySettings({ ...this.changedSettings, ...settings });
  }

  async setTheme(theme: Theme): Promise<void> {
    await this.setSettings({ 'workbench.colorTheme': THEMES[theme].name });
    await expect(this.page.locator('.monaco-workbench')).toHaveClass(THEMES[theme].cssClass, {
      timeout: ACTION_TIMEOUT_MS,
    });
  }

  /** Writes a file, relative to the workspace, and returns its absolute path. */
  writeFile(file: string, content: string | Uint8Array): string {
    const target = path.resolve(this.folder, file);
    mkdirSync(path.dirname(target), { recursive: true });
    writeFileSync(target, content);
    return target;
  }

  async screenshot(file: string): Promise<void> {
    await this.page.screenshot({ path: file });
  }

  async reload(): Promise<void> {
    const loaded = this.page.waitForEvent('load', { timeout: START_TIMEOUT_MS });
    await this.runCommand('Developer: Reload Window');
    await loaded;
    await this.ready();
  }

  /** Closes the editors and the panel, and undoes changes of settings. Files and views stay as they are. */
  async reset(): Promise<void> {
    await this.page.keyboard.press('Escape');
    await this.closeAllEditors();
    if (await this.page.locator('.part.panel').isVisible()) await this.runCommand('View: Toggle Panel Visibility');
    if (Object.keys(this.changedSettings).length > 0) await this.applySettings({});
  }

  /** Waits until the workbench has read its extensions' manifests. */
  async ready(): Promise<void> {
    await this.page.waitForFunction(() => performance.getEntriesByName('code/didLoadExtensions').length > 0, null, {
      timeout: START_TIMEOUT_MS,
      polling: 250,
    });
  }

  close(): Promise<void> {
    return this.window.close();
  }

  private async applySettings(changed: Settings): Promise<void> {
    this.changedSettings = changed;
    // VS Code gives no sign of having read its settings, so each write also changes the title by invisible spaces.
    const mark = '\u200b'.repeat(++this.settingsWrites);
    this.overrideSettings({ ...changed, 'window.title': `\${rootName}${mark}` });
    await expect(this.page).toHaveTitle(new RegExp(`[^\u200b]${mark}$`), { timeout: ACTION_TIMEOUT_MS });
  }

  /** The palette reads its commands once, when it opens, so a command must be enabled by then. */
  private async quickPick(text: string, label: string): Promise<void> {
    const widget = this.page.locator('.quick-input-widget');
    const input = widget.locator('.quick-input-box input');
    const exactly = new RegExp(`^${label.replace(/[^\w ]/g, '\\$&')}$`);
    await widget.waitFor({ state: 'hidden' });
    await this.page.keyboard.press('F1');
    await input.fill(text);
    await widget.locator('.monaco-list-row .label-name').filter({ hasText: exactly }).first().click();
  }
}
