export { prepare as default } from './launch';
