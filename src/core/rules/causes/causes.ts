// One cause gives one finding: this tells which reports only echo a lost record or another finding.
import type { Trace } from '../../model/trace';
import { type Damage, isLoss } from '../../source/damage';
import type { SourceFile } from '../../source/file';
import type { Ref } from '../../source/node';
import type { Report, Rule, RuleContext } from '../rule';
import { EventLocator, EVERYWHERE, NOWHERE, type Reach, roundAround, Stretches } from './reach';

/** Bounds on the text of lost records that is searched for a missing id. */
const MAX_SEARCHED_RECORDS = 64;
const MAX_SEARCHED_BYTES = 16 * 1024;

/** The damage in which something may have been lost. */
export function lossesOf(trace: Trace): Damage[] {
  return [...trace.damage, ...trace.tails.values()].filter(isLoss);
}

export class Causes {
  private readonly losses: Damage[];
  private readonly extents = new Map<SourceFile, Stretches>();
  private readonly byCause = new Map<string, Stretches>();
  private lostText: string | undefined;

  constructor(
    private readonly context: RuleContext,
    private readonly reports: ReadonlyMap<string, readonly Report[]>,
  ) {
    this.losses = lossesOf(context.trace);
  }

  /** `guess`, `loss`, `unread`, the id of a rule, or null for a report that stands by itself. */
  of(rule: Rule, report: Report): string | null {
    if (this.context.trace.reading === 'inferred' && !rule.survivesGuess) return 'guess';
    if (report.explainedBy) return report.explainedBy;
    if (!rule.seesDamage && this.isInsideDamage(report.ref)) return 'loss';
    for (const cause of rule.yieldsTo ?? []) {
      const stretches = this.stretchesOf(cause);
      if (!stretches.touches(EVERYWHERE)) continue;
      if (stretches.touches(report.reach ?? roundAround(this.context.trace, this.pointOf(report).from))) return cause;
      if (cause === 'loss' && report.missingId && this.mentions(report.missingId)) return cause;
    }
    return null;
  }

  private isInsideDamage({ file, start, end }: Ref): boolean {
    if (this.losses.length === 0) return false;
    let extents = this.extents.get(file);
    if (!extents) {
      const own = this.losses.filter(({ extent }) => extent.file === file);
      extents = new Stretches(own.map(({ extent }) => ({ from: extent.start, to: extent.end - 1 })));
      this.extents.set(file, extents);
    }
    // A member that a document lacks is placed on its opening brace, and may have been in any damaged part.
    const isAbsentMember = end - start === 1 && file.text({ start, end }) === '{';
    return extents.touches({ from: start, to: isAbsentMember ? Infinity : start });
  }

  private stretchesOf(cause: string): Stretches {
    let stretches = this.byCause.get(cause);
    if (!stretches) {
      stretches = new Stretches(
        this.sourcesOf(cause).map((source) =>
          source.reach && source.reach !== NOWHERE && source.reach !== EVERYWHERE ? source.reach : this.pointOf(source),
        ),
      );
      this.byCause.set(cause, stretches);
    }
    return stretches;
  }

  private sourcesOf(cause: string): readonly Pick<Report, 'ref' | 'event' | 'reach'>[] {
    if (cause === 'loss') return this.lostRecords();
    return cause === 'unread' ? this.context.trace.facts.saw.unread : (this.reports.get(cause) ?? []);
  }

  /** A bad field of an event that was read all the same has lost no record. */
  private lostRecords(): Pick<Report, 'ref' | 'event' | 'reach'>[] {
    const { saw } = this.context.trace.facts;
    const bad = [...saw.readerErrors, ...saw.badFields];
    const unreadable = bad.filter(({ event }) => !event || event.extra?.marker === 'damage');
    return [
      ...this.losses.map(({ extent }) => ({ ref: extent, reach: this.context.keep(EventLocator).reachOf(extent) })),
      ...unreadable,
      ...saw.unread,
    ];
  }

  private pointOf({ ref, event }: Pick<Report, 'ref' | 'event'>): Reach {
    const id = event?.id ?? this.context.keep(EventLocator).idAt(ref);
    return { from: id, to: id };
  }

  private mentions(id: string): boolean {
    this.lostText ??= this.lostRecords()
      .slice(-MAX_SEARCHED_RECORDS)
      .map(({ ref: { file, start, end } }) => file.text({ start, end: Math.min(end, start + MAX_SEARCHED_BYTES) }))
      .join('\n');
    return this.lostText.includes(JSON.stringify(id));
  }
}
