export { expect } from '@playwright/test';
export { type Theme, THEME_NAMES } from '../vscode/workbench';
export { test } from './fixture';
export { withWebview } from './launch';
export { axeFindings, button, matchOnScreen, row, selected, tab } from './parts';
export type { Webview } from './webview';
