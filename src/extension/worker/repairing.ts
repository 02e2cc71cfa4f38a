// The worker's repairs. Each reads the trace for itself, so an agent that writes on can't change the index under it.
import {
  type Destination,
  type Input,
  pathBeside,
  type Preview,
  previewOf,
  Refusal,
  Repair,
  type RepairOptions,
  type RepairReport,
  writeDraft,
} from '../../core';

export interface RepairRequest {
  input: Input;
  options: Pick<RepairOptions, 'workspaceRoot' | 'linked'>;
}

export interface Proposal {
  report: RepairReport;
  preview: Preview;
  /** Where the copy goes unless the user chooses. */
  path: string;
  digest: string;
}

export async function proposeRepair({ input, options }: RepairRequest): Promise<Proposal> {
  const repair = await Repair.of(input, options);
  try {
    const path = pathBeside(input.path, repair.copyName());
    const report = repair.report(path);
    return {
      report,
      preview: previewOf(repair.original, repair.edits(path), report.changes),
      path,
      digest: repair.digest(),
    };
  } finally {
    repair.release();
  }
}

/** Writes only the changes that were proposed. Lines that the log has gained since are copied too. */
export async function writeRepair(
  request: RepairRequest & { digest: string; destination: Destination },
): Promise<RepairReport> {
  const { input, options, digest, destination } = request;
  const repair = await Repair.of(input, options);
  try {
    if (repair.digest() !== digest)
      throw new Refusal('The trace has changed since these changes were worked out. Run Repair Trace again.');
    await writeDraft(destination, repair.chunks(destination.path));
    return repair.report(destination.path);
  } finally {
    repair.release();
  }
}
