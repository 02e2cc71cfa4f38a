import '@vscode/codicons/dist/codicon.css';
import '../base.css';
import { createRoot } from 'react-dom/client';
import { Boundary } from '../controls/Boundary';
import { TooltipProvider } from '../controls/Tooltip';
import { acquireHost } from '../state/host';
import { Runs, RunsContext } from './runs';
import { RunsPage } from './RunsPage';

const runs = new Runs(acquireHost());
void runs.start();

createRoot(document.getElementById('root') as HTMLElement).render(
  <RunsContext value={runs}>
    <TooltipProvider>
      <Boundary what="The runs">
        <RunsPage />
      </Boundary>
    </TooltipProvider>
  </RunsContext>,
);
