import '@vscode/codicons/dist/codicon.css';
import '../base.css';
import { createRoot } from 'react-dom/client';
import { Peer } from '../../protocol/rpc';
import { Boundary } from '../controls/Boundary';
import { acquireHost } from '../state/host';
import { HostContext } from './ask';
import { ComparisonPage } from './ComparisonPage';

const host = acquireHost();

createRoot(document.getElementById('root') as HTMLElement).render(
  <HostContext value={new Peer(host, {})}>
    <Boundary what="The comparison">
      <ComparisonPage host={host} />
    </Boundary>
  </HostContext>,
);
