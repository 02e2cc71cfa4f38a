// What VS Code puts into a webview for each theme. It is read once from a real VS Code, and kept beside the download.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { cacheFolder, VSCODE_VERSION } from '../../../scripts/vscode/install';
import { type Theme, THEME_NAMES, THEMES } from '../vscode/workbench';

export interface ThemeStyles {
  /** The `--vscode-*` variables, as the root element's `style`. */
  variables: string;
  bodyClass: string;
  /** The style sheet that comes before the page's own. */
  defaults: string;
}

const themesFile = (): string => path.join(cacheFolder(), `webview-themes-${VSCODE_VERSION}.json`);

export function stylesOf(theme: Theme): ThemeStyles {
  return (JSON.parse(readFileSync(themesFile(), 'utf8')) as Record<Theme, ThemeStyles>)[theme];
}

/** Needs a built `dist/`. */
export async function ensureThemes(): Promise<void> {
  if (existsSync(themesFile())) return;
  console.log(`Reading the themes' colours from VS Code, into ${themesFile()}`);
  const { launchWorkbench } = await import('../vscode/launch');
  const workbench = await launchWorkbench({ isBuilt: true });
  try {
    await workbench.openFile('samples/healthy-run.json');
    const themes: Record<string, ThemeStyles> = {};
    for (const theme of THEME_NAMES) {
      await workbench.setTheme(theme);
      const ending = THEMES[theme].name.replace('Default ', '');
      const body = workbench.inspector().locator(`body[data-vscode-theme-id$="${ending}"]`);
      themes[theme] = await body.evaluate(({ className }: HTMLElement) => ({
        variables: document.documentElement.style.cssText,
        bodyClass: className,
        defaults: document.getElementById('_defaultStyles')!.textContent,
      }));
    }
    writeFileSync(themesFile(), JSON.stringify(themes));
  } finally {
    await workbench.close();
  }
}
