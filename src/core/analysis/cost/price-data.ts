// All that is taken from the library: its bundled data, and none of its updater. The build makes this a bundle of its own.
export { calcPrice } from '@pydantic/genai-prices';
