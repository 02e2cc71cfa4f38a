// What the output of a test runner says of the tests.
import { withoutEscapes } from '../../display/text';

/** The lines in which runners sum up. Any other line may be a log message or a quotation. */
const SUMMARY = new RegExp(
  `^[ \\t=]{0,80}(${[
    /\d+ (?:examples?|runs?|(?:doc)?tests?|specs?|propert(?:y|ies))(?: completed)?, \d+ .*/, // RSpec, Minitest, ExUnit, Gradle
    /\d+ (?:passed|failed|errors?)(?:, \d+ \w+){0,8}(?: in \d.*|(?<!errors?)$)/, // pytest
    /\d+ (?:passed|failed|passing|failing|pass|fail)(?: \(.*\))?$/, // Mocha, Playwright, Bun
    /Tests?:? +\d+ (?:passed|failed|skipped).*|Test (?:Suites:|Files) +\d+ failed/, // Jest, Vitest
    /test result: .*/, // Cargo
    /(?:\[\w+\] )?Tests(?: run)?: \d+, .*|OK \(\d+ tests?.*/, // Maven, PHPUnit
    /(?:Passed|Failed)! +- .*/, // .NET
    /[#ℹ] (?:pass|fail) +\d+$/, // Node
    /FAILED \(\w+=\d+.*|OK(?<=Ran [1-9]\d* tests? in \S{1,12}\s{1,4}OK)/, // unittest
    /ok {2}\t\S|FAIL(?:\t\S|$)/, // Go
  ]
    .map(({ source }) => source)
    .join('|')})`,
  'gm',
);
const FAILED =
  /\b[1-9]\d* (?:fail(?:ed|ures?|ing)?|errors?)\b|(?<!expected )\b(?:fail(?:ed|ures)?|errors)(?:: +|=| +(?=\d+$))[1-9]\d*|^FAIL\b/i;
const PASSED =
  /\b[1-9]\d* pass(?:ed|ing)?\b|\b(?:pass|passed:|tests run:) +[1-9]\d*|\b[1-9]\d* (?:examples?|runs?|tests?|specs?),.* 0 failures|^ok\b/i;

export interface TestReport {
  hasFailed: boolean;
  /** The runner's own words, if they hold a count: "11 failures". */
  words: string | null;
}

const countIn = (words: string): string | null => (/\d/.test(words) ? words : null);

/** Null where the output holds no summary, as when it was cut off. */
export function testReportIn(output: string): TestReport | null {
  const summaries = Array.from(withoutEscapes(output).matchAll(SUMMARY), ([, line = '']) => line.slice(0, 200));
  const matchesOf = (pattern: RegExp): string[] => summaries.flatMap((line) => pattern.exec(line)?.[0] ?? []);
  // The last counts tests, where one before it counts their files.
  const failed = matchesOf(FAILED).at(-1);
  if (failed) return { hasFailed: true, words: countIn(failed) };
  const [passed, ...others] = matchesOf(PASSED);
  // One count of several would pass for the total.
  return passed ? { hasFailed: false, words: others.length === 0 ? countIn(passed) : null } : null;
}
