// Stands in for VS Code's executable under `runTests`: takes the same arguments and exits with the suite's code.
import { parseArgs } from 'node:util';
import { runScript } from '../../../scripts/lib/checkout';
import { startCodeServer } from '../../../scripts/vscode/code-server';
import { Profile } from '../../../scripts/vscode/profile';
import { openBrowser, START_TIMEOUT_MS } from '../vscode/windows';

/** Longer than a start or any one test may take, so this much silence means that the extension host is gone. */
const SILENCE_LIMIT_MS = 300_000;

/** What the workbench logs on every start, which would bury the report. */
const CHATTER =
  /^(Resolv\w+ connection token|Creating a socket|Creation of workbench|\[reconnection-|\[Service Worker]|\w+ .*builtin extensions)/;

const { values, positionals } = parseArgs({ strict: false, allowPositionals: true });

function option(name: string): string {
  const value = values[name];
  if (typeof value !== 'string') throw new Error(`The launcher needs --${name}=VALUE.`);
  return value;
}

runScript(async () => {
  const profile = new Profile(option('profile'));
  const server = await startCodeServer(option('prefix'), profile);
  const window = await openBrowser(option('chromium'), server, profile);
  const { page } = window;

  const exitCode = await new Promise<number>((resolve, reject) => {
    const watchdog = setTimeout(() => reject(new Error('The extension host stopped reporting.')), SILENCE_LIMIT_MS);
    page.on('crash', () => reject(new Error('The browser crashed.')));
    const url = server.url(positionals[0] ?? profile.home, {
      extensionDevelopmentPath: option('extensionDevelopmentPath'),
      extensionTestsPath: option('extensionTestsPath'),
    });
    // The workbench calls these two functions, if the page has them, while it runs extension tests.
    Promise.all([
      page.exposeFunction('codeAutomationExit', resolve),
      page.exposeFunction('codeAutomationLog', (_level: string, args: unknown[]) => {
        if (CHATTER.test(String(args[0]))) return;
        watchdog.refresh();
        console.log(...args);
      }),
    ])
      .then(() => page.goto(url, { timeout: START_TIMEOUT_MS }))
      .catch(reject);
  });
  await window.close();
  process.exit(exitCode);
});
