export { expect } from '@playwright/test';
export { test } from './fixture';
export { launchWorkbench, type LaunchOptions } from './launch';
export { THEME_NAMES, THEMES, type Theme, type Workbench } from './workbench';
