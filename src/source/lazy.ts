import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** A package that is loaded on first use, so that runs which do not need it start sooner. */
export function lazyModule<Module>(name: string): () => Module {
  let loaded: Module | undefined;
  return () => (loaded ??= require(name) as Module);
}
