import { workerData } from 'node:worker_threads';
import { markQuietSlices, type ScanOrder } from '../core/rules/support/scan-ahead';

markQuietSlices(workerData as ScanOrder);
