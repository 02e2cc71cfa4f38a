import { runScript } from './lib/checkout';
import { packageVsix } from './vscode/extension-files';

runScript(() => packageVsix());
