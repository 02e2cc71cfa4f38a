// Checks files and folders on all cores. The reports and the warnings come in the same order as on one.
import { dirname, resolve } from 'node:path';
import { type FileReport, isFolder, listFiles, readFiles } from '../../core';
import { warn } from '../output';
import { refusalOf, warnPassedOver } from '../refusals';
import { onAllCores, type ThreadFlags } from '../threads';
import { CHECK_JOB, type CheckSettings } from './job';
import { Reports } from './report';

function addFoldersAbove(path: string, folders: Set<string>): void {
  for (let folder = dirname(resolve(path)); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
}

/** `isRefused` if a path that was named could not be checked. */
export async function gatherReports(
  paths: readonly string[],
  flags: CheckSettings & ThreadFlags,
): Promise<{ files: FileReport[]; isRefused: boolean }> {
  const reports = new Reports();
  const refused = new Set<string>();
  const withTraces = new Set<string>();
  const tell = (path: string, reason: string, isNamed: boolean): void => {
    if (!isNamed) return warnPassedOver(path, reason);
    warn(refusalOf(path, reason).message);
    refused.add(path);
  };

  const { files, skipped } = await listFiles(paths);
  for (const { path, reason } of skipped) tell(path, reason, paths.includes(path));
  await onAllCores(flags, async (options) => {
    for await (const { file, found, done } of readFiles(CHECK_JOB, files, flags, options)) {
      const checked = file.kind === 'piped' ? await CHECK_JOB.run(found, flags) : file;
      if (checked.kind === 'trace') reports.add(checked.reports, found.isNamed);
      if (checked.kind === 'unreadable') tell(found.path, checked.reason, found.isNamed);
      if (checked.kind === 'unreadable' && checked.isTrace) addFoldersAbove(found.path, withTraces);
      if (done < files.length) options.onProgress?.(done, files.length);
    }
  });

  const reported = reports.files;
  for (const { path, format } of reported) if (format !== 'config') addFoldersAbove(path, withTraces);
  for (const path of new Set(paths))
    if (path !== '-' && !refused.has(path) && !withTraces.has(resolve(path)) && isFolder(path))
      warn(`${path} holds no traces.`);
  return { files: reported, isRefused: refused.size > 0 };
}
