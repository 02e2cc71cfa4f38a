import { valueAt } from '../source/node';
import { payloadsOf } from './containers/payloads';
import { shareGptDialect } from './dialects/sharegpt';
import type { Format } from './format';

/** One conversation in ShareGPT's spelling. Several are a dataset. */
export const shareGpt: Format = {
  id: 'sharegpt',
  label: 'ShareGPT conversation',
  recognise: ({ layout, root, records }) =>
    layout === 'document'
      ? shareGptDialect.recognise(root)
      : valueAt(root, 'from') !== undefined && shareGptDialect.recognise(records),
  ...payloadsOf(shareGptDialect),
};
