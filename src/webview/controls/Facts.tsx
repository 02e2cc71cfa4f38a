import './Facts.css';
import { Fragment, type ReactNode } from 'react';
import { inert, oneLine } from '../../core/display/text';
import { NOT_RECORDED } from '../../core/display/units';
import type { Fact, Section } from '../../core/model/values';
import { Tag } from './Tag';

export function Facts({ facts }: { facts: Fact[] }): ReactNode {
  if (facts.length === 0) return null;
  return (
    <dl className="facts">
      {facts.map((fact, index) => (
        <Fragment key={index}>
          <dt>{oneLine(fact.label)}</dt>
          <dd>
            <span className={fact.value === null ? 'muted' : 'fact-value'}>{inert(fact.value ?? NOT_RECORDED)}</span>
            {fact.state && (
              <>
                {' '}
                <Tag text={fact.state} />
              </>
            )}
            {fact.note && (
              <>
                {' '}
                <span className="aside fact-note">{inert(fact.note)}</span>
              </>
            )}
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

export function Sections({ sections }: { sections: Section[] }): ReactNode {
  return sections.map((section, index) => (
    <div key={index} className="section">
      <p className="caption">{oneLine(section.title)}</p>
      <Facts facts={section.facts ?? []} />
      {section.items && section.items.length > 0 && (
        <ul className="section-items">
          {section.items.map((item, itemIndex) => (
            <li key={itemIndex}>{inert(item)}</li>
          ))}
        </ul>
      )}
    </div>
  ));
}
