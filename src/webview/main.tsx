import '@vscode/codicons/dist/codicon.css';
import './base.css';
import { createRoot } from 'react-dom/client';
import { App } from './App';
import { Boundary } from './controls/Boundary';
import { TooltipProvider } from './controls/Tooltip';
import { InspectorContext } from './state/hooks';
import { acquireHost } from './state/host';
import { Inspector } from './state/inspector';

const inspector = new Inspector(acquireHost());

createRoot(document.getElementById('root') as HTMLElement).render(
  <InspectorContext value={inspector}>
    <TooltipProvider>
      <Boundary what="The inspector">
        <App />
      </Boundary>
    </TooltipProvider>
  </InspectorContext>,
);
