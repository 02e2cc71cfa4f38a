import { type Command, Option } from 'commander';
import { problemsText } from '../../core/display/words';
import { countProblems } from '../../core/queries/findings';
import type { Inspection } from '../../core/queries/inspection';
import { tokenOf } from '../../core/queries/location';
import type { Location } from '../../core/queries/views';
import type { Severity, Verdict } from '../../core/model/values';
import { OpenTrace } from '../../core/session/open-trace';
import { causeOf } from '../../core/source/refusal';
import { EXIT } from '../exit';
import { inputOf, refusalOf, type TraceFlags, traceOption } from '../input';
import { printLines, toJson } from '../output';

interface FileReport {
  path: string;
  format: string;
  findings: (Omit<Location, 'path'> & {
    rule: string;
    severity: Severity;
    message: string;
    related: (Location & { message: string })[];
  })[];
  invariants: { name: string; verdict: Verdict }[];
}

function reportsOf({ trace, check }: Inspection): FileReport[] {
  return trace.files.map((file, index) => ({
    path: file.path,
    format: trace.format,
    findings: check.findings
      .filter(({ ref }) => ref.file === file)
      .map(({ rule, severity, message, ref, related = [] }) => {
        const { line, column, endLine, endColumn } = tokenOf(ref);
        const others = related.map((other) => ({ ...tokenOf(other.ref), message: other.message }));
        return { rule, severity, message, line, column, endLine, endColumn, related: others };
      }),
    invariants: check.judgements
      .filter(({ source }) => source === 'declared' && index === 0)
      .map(({ name, verdict }) => ({ name, verdict })),
  }));
}

export function addCheck(program: Command): void {
  program
    .command('check <paths...>')
    .description('report what is wrong')
    .addOption(new Option('--format <format>', 'the output').choices(['text', 'json']).default('text'))
    .option('--against <run>', 'judge a conformance case by this recorded run')
    .option('--strict', 'fail on warnings too')
    .addOption(traceOption())
    .action(async (paths: string[], flags: TraceFlags & { format: string; strict?: boolean; against?: string }) => {
      const files: FileReport[] = [];
      const problems = { error: 0, warning: 0, info: 0 };
      for (const path of paths) {
        try {
          const open = new OpenTrace(await inputOf(path), {
            traceId: flags.trace,
            against: flags.against,
            isSnapshot: true,
          });
          await open.load();
          await open.inspect((inspection) => {
            files.push(...reportsOf(inspection));
            const { error, warning } = countProblems(inspection.check.findings);
            problems.error += error;
            problems.warning += warning;
          });
        } catch (error) {
          throw refusalOf(path, causeOf(error));
        }
      }
      if (problems.error || (flags.strict && problems.warning)) process.exitCode = EXIT.findings;
      const lines = files.flatMap(({ path, findings }) =>
        findings.map(
          ({ line, column, severity, message, rule }) => `${path}:${line}:${column} ${severity} ${message} [${rule}]`,
        ),
      );
      await printLines(flags.format === 'json' ? [toJson({ files })] : [...lines, problemsText(problems)]);
    });
}
