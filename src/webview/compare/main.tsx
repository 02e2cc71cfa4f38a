import '@vscode/codicons/dist/codicon.css';
import '../base.css';
import { createRoot } from 'react-dom/client';
import { Boundary } from '../controls/Boundary';
import { acquireHost } from '../state/host';
import { Requests } from '../state/requests';
import { RequestsContext } from './ask';
import { ComparisonPage } from './ComparisonPage';

const container = document.getElementById('root') ?? document.body.appendChild(document.createElement('div'));
const host = acquireHost();

createRoot(container).render(
  <RequestsContext value={new Requests(host)}>
    <Boundary what="The comparison">
      <ComparisonPage host={host} />
    </Boundary>
  </RequestsContext>,
);
