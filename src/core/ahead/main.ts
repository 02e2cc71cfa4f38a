import { constants, getPriority, setPriority } from 'node:os';
import { workerData } from 'node:worker_threads';
// For its decoder, which an order may name.
import '../formats/claude-code/abridging';
import { type Order, readAhead } from './thread';

// The reader, V8's compiler and a page that is being drawn need a core more. Only Linux ranks single threads.
if (process.platform === 'linux') setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
readAhead(workerData as Order);
