import { workerData } from 'node:worker_threads';
// For its decoder, which an order may name.
import '../formats/claude-code/abridging';
import { type Order, readAhead } from './thread';

readAhead(workerData as Order);
