import path from 'node:path';
import { packageVsix } from '../../../scripts/vscode/extension-files';
import { getChromium, getVSCode } from '../../../scripts/vscode/install';
import { Profile } from '../../../scripts/vscode/profile';

/** Downloads and packaging happen here, where no test's timeout is running. */
export default async function globalSetup(): Promise<void> {
  const vscode = await getVSCode();
  const place = vscode.kind === 'desktop' ? vscode.executable : `${vscode.prefix}, shown in ${getChromium()}`;
  console.log(`Testing in ${place}`);

  if (process.env.AGENT_TRACE_QUICK || process.env.AGENT_TRACE_VSIX) return;
  const vsix = path.join(Profile.temporary().folder, 'extension.vsix');
  await packageVsix(vsix);
  process.env.AGENT_TRACE_VSIX = vsix;
}
