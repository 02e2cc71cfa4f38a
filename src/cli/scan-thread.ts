import { workerData } from 'node:worker_threads';
import { markQuietSlices, type ScanOrder } from '../core/secrets/scan-ahead';

markQuietSlices(workerData as ScanOrder);
