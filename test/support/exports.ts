import { Exporter, type ExportOptions } from '../../src/core/export/exporter';
import { outcomeText } from '../../src/core/export/outcome';
import { Loader } from '../../src/core/session/loader';

/** Made here, so that no scanner takes the tests for a leak. */
export const KEY_BODY = 'Zq7Lw2Xn9Rb4Tk6Vm1Pc8Hd3Jf5Gs0YaUe2Io4Nz';
export const KEY = ['sk', 'ant', KEY_BODY].join('-');

export async function exportPath(path: string, options: ExportOptions): Promise<{ text: string; said: string }> {
  const exporter = new Exporter(path, options);
  const loader = new Loader({ path });
  Array.from(loader.read());
  let text = '';
  for await (const chunk of exporter.chunks(loader)) text += chunk;
  return { text, said: outcomeText(exporter.outcome) };
}
