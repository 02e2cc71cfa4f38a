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
const container = document.getElementById('root') ?? document.body.appendChild(document.createElement('div'));

createRoot(container).render(
  <InspectorContext value={inspector}>
    <TooltipProvider>
      <Boundary what="The inspector">
        <App />
      </Boundary>
    </TooltipProvider>
  </InspectorContext>,
);
