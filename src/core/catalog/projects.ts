// Sorts the files that may be traces into projects.
import { basename, isAbsolute, join, resolve } from 'node:path';
import { asEditorPath, asShellPath } from '../display/paths';
import { FORMATS } from '../formats';
import type { Discovery, LogFolder } from '../formats/discovery';
import { groupBy } from '../lists';
import { isUnder } from '../source/roots';
import { type Candidate, candidatesInFolder, logsIn, newestFirst, stepsBelow } from './candidates';
import type { Project, Scope, UnlistedFolder } from './views';
import { projectNamedBy, workingFolderIn } from './working-folder';

export interface Group extends Project {
  /** Newest first. */
  candidates: Candidate[];
}

/** A log can be too short to say where it ran, and then its neighbours are asked. */
const LOGS_ASKED = 3;
const UNKNOWN_PROJECT = 'Other sessions';

export class Projects {
  /** A log's folder never changes, so it is read again only where an earlier, shorter version didn't say. */
  private readonly workingFolders = new Map<string, { folder: string | null; bytes: number }>();

  async find({ folders, machine }: Scope, unlisted: UnlistedFolder[]): Promise<Group[]> {
    const groups = new Map<string, Group>();
    function groupOf(folder: string | null): Group {
      const key = asEditorPath(folder ?? '');
      // The log may come from a system with the other kind of slash.
      const name = folder === null ? UNKNOWN_PROJECT : basename(folder.replaceAll('\\', '/')) || folder;
      const isCurrent = folder !== null && folders.includes(folder);
      const group = groups.get(key) ?? { key, name, folder, isCurrent, candidates: [] };
      groups.set(key, group);
      return group;
    }
    const current = folders.map(groupOf);

    const innermostFirst = folders.toSorted((a, b) => b.length - a.length);
    const taken = new Set<string>();
    function add(folder: string | null, candidates: Candidate[]): void {
      const open = folder && isAbsolute(folder) && innermostFirst.find((each) => isUnder(each, folder));
      const group = groupOf(open || folder);
      for (const candidate of candidates) {
        if (!taken.has(candidate.path)) group.candidates.push(candidate);
        taken.add(candidate.path);
      }
    }

    // Some agents name a project by a hash of its path, in whichever spelling they were started with.
    const spellings = [...new Set([...folders, ...folders.map(asShellPath)])];
    for (const { discovery } of FORMATS) {
      if (!machine || !discovery) continue;
      for (const usual of discovery.folders(machine)) {
        // The editor compares these paths with its own.
        const logFolder = { ...usual, root: asEditorPath(resolve(usual.root)) };
        const logs = (await logsIn(logFolder, unlisted)).sort(newestFirst);
        for (const [folder, candidates] of this.byProject(discovery, logFolder, logs, spellings))
          add(folder, candidates);
      }
    }
    for (const folder of innermostFirst) add(folder, await candidatesInFolder(folder, unlisted));

    for (const { candidates } of groups.values()) candidates.sort(newestFirst);
    const latest = ({ candidates }: Group): number => candidates[0]?.modifiedMs ?? 0;
    const others = [...groups.values()].filter(({ isCurrent, candidates }) => !isCurrent && candidates.length > 0);
    return [...current, ...others.sort((a, b) => latest(b) - latest(a))];
  }

  private *byProject(
    discovery: Discovery,
    logFolder: LogFolder,
    logs: Candidate[],
    openProjects: string[],
  ): Iterable<[string | null, Candidate[]]> {
    if (!logFolder.isByProject) {
      yield* groupBy(logs, (log) => this.workingFolderOf(log, discovery));
      return;
    }
    for (const [name = '', set] of groupBy(logs, ({ path }) => stepsBelow(logFolder, path)[0])) {
      let project = projectNamedBy(join(logFolder.root, name), discovery, openProjects);
      for (const log of set.slice(0, LOGS_ASKED)) project ??= this.workingFolderOf(log, discovery);
      yield [project, set];
    }
  }

  private workingFolderOf({ path, bytes }: Candidate, discovery: Discovery): string | null {
    const known = this.workingFolders.get(path);
    if (known && (known.folder !== null || known.bytes === bytes)) return known.folder;
    const folder = workingFolderIn(path, discovery);
    this.workingFolders.set(path, { folder, bytes });
    return folder;
  }
}
