import './Terminal.css';
import Anser from 'anser';
import { memo, type ReactNode } from 'react';
import { inert } from '../../core/display/text';

/** Past this many changes of colour the text is shown plain, to keep the page small. */
const MAX_RUNS = 2_000;
const HUE = /^ansi-(?:bright-)?(red|green|yellow|blue|magenta|cyan)$/;

/** A program's output with its colours. Backgrounds, black and white are left out: they assume a theme. */
export const Terminal = memo(function Terminal({ text }: { text: string }): ReactNode {
  const escapes = text.split('\x1b[', MAX_RUNS + 1).length - 1;
  if (escapes === 0 || escapes >= MAX_RUNS) return inert(text);
  return Anser.ansiToJson(text, { use_classes: true, remove_empty: true }).map((run, index) => {
    const hue = HUE.exec(run.fg)?.[1];
    const classes = [hue && `ansi ansi-${hue}`, run.decorations.includes('bold') && 'ansi-bold'];
    return (
      <span key={index} className={classes.filter(Boolean).join(' ')}>
        {inert(run.content)}
      </span>
    );
  });
});
