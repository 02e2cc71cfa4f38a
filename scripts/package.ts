// Usage: npm run package [-- FILE]
import { runScript } from './lib/checkout';
import { packageVsix } from './vscode/extension-files';

runScript(() => packageVsix(process.argv[2]));
